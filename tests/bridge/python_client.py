"""Scopes a file with the official Python client: python_client.py EXECUTABLE MODE FILE."""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters


async def main(executable, mode, path):
    env = {name: value for name, value in os.environ.items() if name.startswith("MARKDOWN_MCP_")}
    async with Client(StdioServerParameters(command=executable, env=env), mode=mode) as client:
        listed = await client.list_tools()
        result = await client.call_tool("scope_markdown", {"path": path})
        report = {
            "version": client.protocol_version,
            "tools": len(listed.tools),
            "text": result.content[0].text,
        }
        print(json.dumps(report))


asyncio.run(main(*sys.argv[1:]))
