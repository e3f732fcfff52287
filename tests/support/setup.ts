import { pinExecutables } from './repository';

/** Executables that were named on purpose are used where they are. */
export default function setup() {
  return process.env.MARKDOWN_MCP_BIN ? undefined : pinExecutables();
}
