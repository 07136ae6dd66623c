"""The API's OpenAPI description, made from the commands' own parameters and help."""

from typing import Any, get_args

from pydantic import TypeAdapter

from dashboard.server.api import posting
from dashboard.server.api.commands import Command, Parameter, served

RESPONSES = {
    "200": "What the command prints with --json.",
    "202": "It is still being computed. Ask again after the seconds in Retry-After.",
    "400": "The request cannot be answered; `error` says why.",
    "401": "The token is missing or not valid.",
    "403": "The token does not allow this.",
}


def openapi(prefix: str) -> dict[str, Any]:
    return {
        "openapi": "3.1.0",
        "info": {"title": "Wattloom", "version": "1"},
        "servers": [{"url": f"{prefix}api"}],
        "components": {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
        "security": [{"token": []}],
        "paths": {f"/{path}": {"get": _operation(command)} for path, command in served().items()}
        | {"/feeds/{id}": {"post": posting.operation() | {"responses": _responses(posting.RESPONSES)}}},
    }


def _operation(command: Command) -> dict[str, Any]:
    return {
        "operationId": command.words.replace(" ", "_"),
        "summary": command.help,
        "parameters": [_parameter(name, each) for name, each in command.parameters.items()],
        "responses": _responses(RESPONSES),
    }


def _responses(texts: dict[str, str]) -> dict[str, Any]:
    content = {"application/json": {"schema": {"type": "object"}}}
    return {code: {"description": text, "content": content} for code, text in texts.items()}


def _parameter(name: str, parameter: Parameter) -> dict[str, Any]:
    options = get_args(parameter.hint)
    hint = options[0] if type(None) in options else parameter.hint
    schema = TypeAdapter(hint).json_schema()
    if schema.get("format") == "date-time":  # Typer reads a date as one
        schema["format"] = "date"
    described = {"name": name, "in": "query", "required": parameter.required, "schema": schema}
    return described | {"description": parameter.help}
