from PySide6.QtWidgets import QWidget

from captioner.gui import kit


def test_a_stack_needs_no_room_for_a_view_that_is_out_of_sight(qtbot):
    qtbot.addWidget(stack := kit.Stack())
    small, large = QWidget(minimumWidth=100), QWidget(minimumWidth=900)
    stack.addWidget(small)
    stack.addWidget(large)
    assert stack.minimumSizeHint().width() == 100

    stack.setCurrentIndex(1)

    assert (stack.currentWidget(), small.isHidden(), stack.minimumSizeHint().width()) == (large, True, 900)
