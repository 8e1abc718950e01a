from pydantic import BaseModel, ConfigDict


class Parameters(BaseModel):
    """Named, typed and checked constants that cannot change once they are set."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
