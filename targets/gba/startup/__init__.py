"""What a bare ROM needs besides its own code: start-up, a linker script and the hardware's addresses."""

from pathlib import Path

FOLDER = Path(__file__).parent
