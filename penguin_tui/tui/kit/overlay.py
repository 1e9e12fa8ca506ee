"""What lies over the panes: a notice, and at most one dialog."""

from dataclasses import dataclass

from penguin_tui.faults import explained
from penguin_tui.tui.kit.dialogs import Dialog


@dataclass
class Overlay:
    dialog: Dialog | None = None
    notice: str = ""
    is_warning: bool = False
    opening: str = ""
    """The notice that a table opened with. The panes make room for it, and others lie over them."""

    def tell(self, notice: str) -> None:
        self.notice, self.is_warning = notice, False

    def warn(self, notice: str) -> None:
        self.notice, self.is_warning = notice, True

    def complain(self, error: Exception) -> None:
        self.warn(explained(error))

    def press(self, dialog: Dialog, key: str) -> None:
        if key in ("escape", "ctrl+c"):
            self.dialog = None
            return
        try:
            dialog.press(key)
        finally:
            if dialog.closed and self.dialog is dialog:
                self.dialog = None
