"""One plain function for each thing a user asks for. The window, the command line and the API all call these."""
