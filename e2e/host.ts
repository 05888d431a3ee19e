import { once } from 'node:events';
import { createServer } from 'node:http';
import sirv from 'sirv';
import { test as base } from './workbench';

const PATH = '/some/sub%20path/';

/** Tests on a plain static host, which serves a folder below a sub-path and sets no special header. */
export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern
  host: async ({}, use) => {
    let respond;
    const requests = [];
    const server = createServer((request, response) => {
      if (!request.url.startsWith(PATH)) return void response.writeHead(404).end();
      request.url = request.url.slice(PATH.length - 1);
      requests.push({ path: request.url, destination: request.headers['sec-fetch-dest'] });
      respond(request, response);
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const origin = `http://127.0.0.1:${server.address().port}`;
    const stop = () => server.close().closeAllConnections();
    // With `dev`, the browser's own cache cannot stand in for the host.
    const serve = (folder) => ((respond = sirv(folder, { dev: true })), origin + PATH);
    await use({ origin, requests, serve, stop });
    stop();
  },
  baseURL: ({ host }, use) => use(host.origin),
});
