// The least that any previewer must do: a bare watcher, a socket and one text node.
import { readFileSync, watch } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { WebSocketServer, type WebSocket } from 'ws';

const PAGE = `<!doctype html><p>…</p><script>
new WebSocket("ws://" + location.host).onmessage = ({ data }) => (document.querySelector("p").firstChild.data = data);
</script>`;

const file = process.argv[2]!;
const server = createServer((_request, response) => response.setHeader('content-type', 'text/html').end(PAGE));
const sockets = new WebSocketServer({ server });
let shown = '';

function send(socket: WebSocket): void {
  socket.send(shown);
}

function read(): void {
  const bytes = readFileSync(file);
  const at = bytes.lastIndexOf('Stamp');
  if (at < 0) return;
  shown = bytes.toString('utf8', at, at + 16);
  sockets.clients.forEach(send);
}

read();
watch(file, read);
sockets.on('connection', send);
server.listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}`));
