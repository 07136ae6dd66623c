"""What people state about prices and targets: checked on the way in, and stored as JSON."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from core.errors import InputError


class Record(BaseModel):
    """A field that is not known is refused, since it might have changed a figure."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, str_strip_whitespace=True, defer_build=True
    )

    @classmethod
    def of(cls, values: Mapping[str, Any]) -> Self:
        """The record, or an `InputError` that names the first field at fault."""
        try:
            return cls.model_validate(values)
        except ValidationError as invalid:
            fault = invalid.errors()[0]
            path = " ".join(str(step + 1 if isinstance(step, int) else step) for step in fault["loc"])
            if fault["type"] == "extra_forbidden":
                raise InputError(
                    f"The field “{path}” is not supported", "Remove it, or mend its name"
                ) from None
            raise InputError(f"“{path}” cannot be used", fault["msg"]) from None

    def changed(self, **changes: Any) -> Self:
        """A copy with these fields replaced, and checked again."""
        return self.of({name: getattr(self, name) for name in type(self).model_fields} | changes)

    def stored(self) -> dict[str, Any]:
        """As JSON, without what is left at its default."""
        return self.model_dump(mode="json", exclude_defaults=True)
