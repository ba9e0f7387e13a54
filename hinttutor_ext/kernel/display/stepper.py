"""The widgets that step through the picture of a run, by mouse or keyboard."""

from ipywidgets import HTML, BoundedIntText, Box, Button

from hinttutor_ext.kernel.display.picture import Picture


class Stepper:
    """Folded until the student opens it. It keeps its place for as long as the run is the same."""

    def __init__(self) -> None:
        self._picture: Picture | None = None
        self._is_open = False
        self.toggle, self.view = Button().add_class("ht-toggle"), HTML()
        self.back, self.onward = Button(description="Back"), Button(description="Next")
        # A slider would serve too, but its handle has no name for a screen reader.
        self.number = BoundedIntText(1, min=1, description="Step", continuous_update=True)
        self._steering = Box([self.back, self.number, self.onward]).add_class("ht-referral")
        self.root = Box([self.toggle, self._steering, self.view]).add_class("ht-stepper")
        self.toggle.on_click(lambda _: self._fold())
        self.back.on_click(lambda _: self._move(-1))
        self.onward.on_click(lambda _: self._move(1))
        self.number.observe(lambda _: self._draw(), "value")

    def show(self, picture: Picture | None) -> None:
        if picture != self._picture:
            self._picture, self._is_open = None, self._is_open and picture is not None
            self.number.value, self.number.max = 1, len(picture.steps) if picture else 1
            self._picture = picture
        self._draw()

    def _fold(self) -> None:
        self._is_open = not self._is_open
        self._draw()

    def _move(self, by: int) -> None:
        self.number.value += by

    def _draw(self) -> None:
        picture = self._picture
        is_open = picture is not None and self._is_open
        self.root.layout.display = None if picture else "none"
        self._steering.layout.display = None if is_open and picture and len(picture.steps) > 1 else "none"
        self.toggle.description = "Hide the steps" if is_open else picture.title if picture else ""
        self.view.value = picture.html(self.number.value - 1) if picture and is_open else ""
