"""Sign-in and the shell around the apps' pages."""
