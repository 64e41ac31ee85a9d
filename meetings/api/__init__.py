"""What programs call: events, `/v1/meetings`, MCP, and the routes for `hex meetings`."""
