"""What a query costs, worked out from its text as GitHub's documentation describes."""

from dataclasses import dataclass

from graphql import FieldNode, FragmentDefinitionNode, FragmentSpreadNode, GraphQLError, get_operation_ast
from graphql.utilities import value_from_ast_untyped

MAX_NODES = 500_000


@dataclass(frozen=True)
class Cost:
    points: int
    nodes: int


def cost_of(document, variables):
    fragments = {
        part.name.value: part for part in document.definitions if isinstance(part, FragmentDefinitionNode)
    }

    def connections(selections, parents):
        """For each connection: how often it is fetched, and how many nodes that may give."""
        for part in selections.selections if selections else ():
            if isinstance(part, FragmentSpreadNode):
                yield from connections(fragments[part.name.value].selection_set, parents)
                continue
            given = part.arguments or () if isinstance(part, FieldNode) else ()
            arguments = {each.name.value: value_from_ast_untyped(each.value, variables) for each in given}
            size = arguments.get("first", arguments.get("last"))
            if size is not None:
                if not 1 <= size <= 100:
                    raise GraphQLError(f"Requesting {size} records exceeds the limit of 100 records.")
                yield parents, parents * size
            yield from connections(part.selection_set, parents * (size or len(arguments.get("ids", ())) or 1))

    found = list(connections(get_operation_ast(document).selection_set, 1))
    nodes = sum(nodes for _, nodes in found)
    if nodes > MAX_NODES:
        raise GraphQLError(
            f"This query requests up to {nodes} possible nodes, over the limit of {MAX_NODES}."
        )
    return Cost(max(1, int(sum(fetches for fetches, _ in found) / 100 + 0.5)), nodes)
