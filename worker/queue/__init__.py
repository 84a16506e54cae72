"""The durable queue: the jobs table, the kinds of job, and running and scheduling them."""
