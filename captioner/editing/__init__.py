"""Documents, their edits with undo, and the history. No Qt."""
