"""Games in a browser: the exported site, the host that runs inside it, and the development server."""
