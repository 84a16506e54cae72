from tests.worker.repro.conftest import own_settings, redis_server, sandbox, toy_index

__all__ = ["own_settings", "redis_server", "sandbox", "toy_index"]
