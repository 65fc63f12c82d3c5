// An OAuth 2.1 server with dynamic registration and PKCE, and the guard of a server that it protects.
import { createHash, randomUUID } from "node:crypto";
import { json, text } from "node:stream/consumers";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { listen, sendJson } from "./loopback.mjs";

/**
 * With `signs`, its tokens are JWTs for the user `ada`, with the scopes that were asked for, but for
 * `declinedOnce` in the first.
 */
export async function authorizationServer({ refreshes = false, signs = false, declinedOnce } = {}) {
  const pair = signs && (await generateKeyPair("RS256"));
  const scopes = new Map();
  const redirects = new Map();
  const codes = new Map();
  const tokens = new Set();
  const grants = [];
  const refresh_token = refreshes ? randomUUID() : undefined;

  const { origin, close } = await listen(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url, origin);
    if (pathname === "/.well-known/oauth-authorization-server") {
      return sendJson(response, 200, {
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        jwks_uri: signs ? `${origin}/keys` : undefined,
        response_types_supported: ["code"],
        grant_types_supported: ["authorization_code", "refresh_token"],
        code_challenge_methods_supported: ["S256"],
        token_endpoint_auth_methods_supported: ["none"],
      });
    }
    if (pathname === "/keys" && signs) {
      return sendJson(response, 200, { keys: [{ ...(await exportJWK(pair.publicKey)), kid: "1" }] });
    }
    if (pathname === "/register") {
      const client = { ...(await json(request)), client_id: randomUUID() };
      redirects.set(client.client_id, client.redirect_uris);
      return sendJson(response, 201, client);
    }
    if (
      pathname === "/authorize" &&
      redirects.get(query.get("client_id"))?.includes(query.get("redirect_uri"))
    ) {
      const code = randomUUID();
      codes.set(code, query.get("code_challenge"));
      const granted = (scope) => scopes.size > 0 || scope !== declinedOnce;
      scopes.set(code, query.get("scope")?.split(" ").filter(granted).join(" "));
      const back = `${query.get("redirect_uri")}?${new URLSearchParams({ code, state: query.get("state"), iss: origin })}`;
      return response.writeHead(200, { "content-type": "text/html" }).end(`<a href="${back}">Approve</a>`);
    }
    if (pathname === "/token") {
      const form = new URLSearchParams(await text(request));
      const challenge = createHash("sha256")
        .update(form.get("code_verifier") ?? "")
        .digest("base64url");
      const valid = form.has("refresh_token")
        ? form.get("refresh_token") === refresh_token
        : codes.get(form.get("code")) === challenge;
      if (!valid) return sendJson(response, 400, { error: "invalid_grant" });
      codes.delete(form.get("code"));
      const scope = scopes.get(form.get("code"));
      const access_token = signs
        ? await new SignJWT({ iss: origin, aud: form.get("resource"), sub: "ada", scope })
            .setProtectedHeader({ alg: "RS256", kid: "1" })
            .setExpirationTime("1h")
            .sign(pair.privateKey)
        : randomUUID();
      tokens.add(access_token);
      grants.push({ access_token, resource: form.get("resource"), scope });
      return sendJson(response, 200, {
        access_token,
        refresh_token,
        scope,
        token_type: "Bearer",
        expires_in: 3600,
      });
    }
    sendJson(response, 404, { error: "not_found" });
  });

  /** A `guard` for a scripted server, which wants a token for the messages that `protects` picks. */
  const guard = (protects) => (request, response, message) => {
    const own = `http://${request.headers.host}`;
    const metadata = "/.well-known/oauth-protected-resource/mcp";
    if (request.url === metadata) {
      sendJson(response, 200, { resource: `${own}/mcp`, authorization_servers: [origin] });
    } else if (protects(message) && !tokens.has(request.headers.authorization?.replace("Bearer ", ""))) {
      const challenge = `Bearer resource_metadata="${own}${metadata}"`;
      sendJson(response, 401, { error: "invalid_token" }, { "www-authenticate": challenge });
    }
    return response.headersSent;
  };
  return { origin, close, guard, grants, tokens };
}
