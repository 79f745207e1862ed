"""The contest over HTTP. It needs the extra [server]."""
