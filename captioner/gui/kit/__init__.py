"""The parts that pages are made from."""

from captioner.gui.kit.boxes import LanguageBox, ModelBox
from captioner.gui.kit.choices import ChoicesForm
from captioner.gui.kit.controls import (
    Badge,
    ElidedLabel,
    Kind,
    button,
    combo,
    icon_button,
    label,
    named,
    plain_tip,
    restyle,
    select,
    set_icon,
    style_combo,
    style_table,
    table,
)
from captioner.gui.kit.dialogs import (
    MEDIA_FILTER,
    SUBTITLE_FILTER,
    SUBTITLE_SUFFIXES,
    Dialog,
    choose_file,
    choose_files,
    choose_folder,
    choose_save,
    confirm,
    reveal,
)
from captioner.gui.kit.errands import in_background
from captioner.gui.kit.feedback import Banner, announce
from captioner.gui.kit.icons import Glyph, app_icon, icon
from captioner.gui.kit.inventory import catalogue
from captioner.gui.kit.job_runner import JobRunner
from captioner.gui.kit.layouts import (
    Card,
    Disclosure,
    EmptyState,
    Form,
    Stack,
    boxed,
    clear,
    column,
    field,
    row,
    rule,
    scrolled,
)
from captioner.gui.kit.options import OptionsForm, plugin_options
from captioner.gui.kit.page import Page
from captioner.gui.kit.paths import PathPicker, accept_as_copy, dropped_paths, sample_copy
from captioner.gui.kit.player import ClipPlayer
from captioner.gui.kit.preferences import Preferences, machine_choices
from captioner.gui.kit.progress import JobBar
from captioner.gui.kit.theming import colour, series_colour, theme
from captioner.worker.messages import Remote

__all__ = [
    "MEDIA_FILTER",
    "SUBTITLE_FILTER",
    "SUBTITLE_SUFFIXES",
    "Badge",
    "Banner",
    "Card",
    "ChoicesForm",
    "ClipPlayer",
    "Dialog",
    "Disclosure",
    "ElidedLabel",
    "EmptyState",
    "Form",
    "Glyph",
    "JobBar",
    "JobRunner",
    "Kind",
    "LanguageBox",
    "ModelBox",
    "OptionsForm",
    "Page",
    "PathPicker",
    "Preferences",
    "Remote",
    "Stack",
    "accept_as_copy",
    "announce",
    "app_icon",
    "boxed",
    "button",
    "catalogue",
    "choose_file",
    "choose_files",
    "choose_folder",
    "choose_save",
    "clear",
    "colour",
    "column",
    "combo",
    "confirm",
    "dropped_paths",
    "field",
    "icon",
    "icon_button",
    "in_background",
    "label",
    "machine_choices",
    "named",
    "plain_tip",
    "plugin_options",
    "restyle",
    "reveal",
    "row",
    "rule",
    "sample_copy",
    "scrolled",
    "select",
    "series_colour",
    "set_icon",
    "style_combo",
    "style_table",
    "table",
    "theme",
]
