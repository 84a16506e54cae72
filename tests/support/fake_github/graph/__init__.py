"""GraphQL: the part of the schema that is served, what a query costs, and the objects."""
