"""The build pipeline, from a variant to an upload: staging, bytecode, pages and archives."""
