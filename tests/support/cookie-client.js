// Calls the API as the web app does.
import { Client } from "./client.js";

/** Cookies by name, for one site. */
export class CookieJar extends Map {
  get header() {
    return [...this].map((pair) => pair.join("=")).join("; ");
  }

  keep(headers) {
    for (const line of headers.getSetCookie()) {
      const [, name, value] = /^(.*?)=(.*?)(?:;|$)/.exec(line);
      if (value) this.set(name, value);
      else this.delete(name);
    }
  }
}

export class CookieClient extends Client {
  cookies = new CookieJar();

  async request(method, path, body, headers) {
    const own = { "X-Lavex-Page": "1", Cookie: this.cookies.header };
    const answer = await super.request(method, path, body, { ...own, ...headers });
    this.cookies.keep(answer.headers);
    return answer;
  }
}
