"""Finding a model on a server."""

from functools import partial

from lscg.errors import LscgError
from lscg.llm import openai_format
from lscg.llm.client import NO_SUCH_ROUTE, Client
from lscg.llm.connections import CONNECT_TIMEOUT_S
from lscg.llm.openai_format import ServedModel, TransientError


async def find_model(client: Client, name: str | None) -> ServedModel:
    """The named model, or the only one. A name that the list lacks may still be served."""
    async with client.turn():
        try:
            # No second try: a wrong address should fail at once.
            await client.send(client.address.route("models"), timeout_s=CONNECT_TIMEOUT_S)
        except TransientError as error:
            raise _unreachable(client, error) from None
        models = await client.retried(partial(_listed, client, optional=name is not None))
    by_name = {model.id: model for model in models}
    names = ", ".join(list(by_name)[:10])
    if name is None:
        if len(models) != 1:
            raise LscgError(f"name a model of {client}; it has {names or 'no model'}")
        return models[0]
    # Ollama's tag and Gemini's prefix.
    for spelling in (name, f"{name}:latest", f"models/{name}"):
        if spelling in by_name:
            return by_name[spelling]
    if any(model.answers_to_any_name for model in models):
        raise not_served(client, name, names)
    return ServedModel(id=name, unlisted_among=names)


def not_served(client: Client, name: str, names: str) -> LscgError:
    return LscgError(f"{client} does not serve {name!r}" + (f"; it has {names}" if names else ""))


async def _listed(client: Client, *, optional: bool) -> list[ServedModel]:
    response = await client.send(client.address.route("models"))
    if response.status == 404 and not optional:
        raise LscgError(f"{client} has no list of models: check the address, or name a model")
    if optional and response.status in NO_SUCH_ROUTE:
        return []
    client.check(response)
    try:
        models = openai_format.read_models(response.content)
    except TransientError as error:
        if optional:
            return []
        raise _unreachable(client, error) from None
    if not any(model.may_be_routed for model in models):
        return models
    response = await client.send(client.address.route("workers", versioned=False))
    if response.status not in NO_SUCH_ROUTE:
        client.check(response)
    return [openai_format.behind_router(model, response.content) for model in models]


def _unreachable(client: Client, error: TransientError) -> LscgError:
    return LscgError(f"cannot reach an LLM server at {client.address}: {error}")
