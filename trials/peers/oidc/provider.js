// A certified OpenID provider, with its own pages for signing in. It takes any password.
// Arguments: the issuer's URL, and the client's redirect URI.
import Provider from "oidc-provider";

const [issuer, redirectUri] = process.argv.slice(2);
const provider = new Provider(issuer, {
  clients: [{ client_id: "belfry", client_secret: "a secret+/= of the client", redirect_uris: [redirectUri] }],
  claims: { profile: ["preferred_username"], groups: ["groups"] },
  pkce: { required: () => true },
  findAccount: (_, name) => ({
    accountId: name,
    claims: () => ({ sub: name, preferred_username: name, groups: name === "ann" ? ["ops"] : [] }),
  }),
});
// Its pages ask for a font from the internet.
provider.use(async (context, next) => {
  await next();
  context.set("content-security-policy", "default-src 'self' 'unsafe-inline'");
});
provider.listen(Number(new URL(issuer).port), "127.0.0.1", () => console.log(`listening on ${issuer}`));
