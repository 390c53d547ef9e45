#!/bin/sh
# Lists the bundle in the desktop's menu, for this user. Run it again after moving the bundle.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/icons/hicolor/scalable/apps"
cp "$here/captioner.svg" "$data/icons/hicolor/scalable/apps/"
# A desktop entry escapes these characters twice: once as a value and once as an argument.
program=$(printf '%s' "$here/captioner" | sed 's/\\/\\\\\\\\/g; s/["`$]/\\\\&/g; s/%/%%/g')
{
    grep -v '^Exec=' "$here/captioner.desktop"
    printf 'Exec="%s" %%F\n' "$program"
} >"$data/applications/captioner.desktop"
echo "Captioner is now in the menu."
