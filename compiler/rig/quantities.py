"""The bounded numbers that several tables of a character file use."""

from typing import Annotated

from msgspec import Meta

Length = Annotated[float, Meta(ge=0, le=4096, description="use 0 to 4,096 pixels")]
Spacing = Annotated[float, Meta(ge=1, le=4096, description="use 1 to 4,096 pixels")]
Fraction = Annotated[float, Meta(ge=0, le=1, description="use 0 to 1")]
Seconds = Annotated[float, Meta(ge=0, le=60, description="use 0 to 60 seconds")]
Period = Annotated[float, Meta(ge=0.04, le=60, description="use 0.04 to 60 seconds")]
Share = Annotated[float, Meta(ge=-16, le=16, description="use -16 to 16, where 1 is all of it")]
