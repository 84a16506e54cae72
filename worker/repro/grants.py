"""What the operator lets each runner be handed. Nothing that a runner says of itself widens that."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, StringConstraints

from worker.repro.messages import GPU_KIND

# Without a colon or a wildcard, so that no runner's prefix in Redis covers another's.
RUNNER_NAME = "[a-z0-9][a-z0-9-]{0,39}"
RunnerName = Annotated[str, StringConstraints(pattern=f"^{RUNNER_NAME}$")]
_Repositories = Annotated[str, StringConstraints(pattern=r"^(\*|[\w.-]+/(\*|[\w.-]+))$", to_lower=True)]


class Grant(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    repositories: frozenset[_Repositories] = frozenset({"*"})
    gpus: frozenset[Annotated[str, StringConstraints(pattern=GPU_KIND)]] = frozenset()

    def allows(self, repository: str, private: bool, gpu: str | None) -> bool:
        """A wildcard covers only public repositories."""
        name = repository.lower()
        entries = {name} if private else {name, f"{name.partition('/')[0]}/*", "*"}
        has_the_gpu = not gpu or gpu in self.gpus or (gpu == "any" and bool(self.gpus))
        return has_the_gpu and not self.repositories.isdisjoint(entries)
