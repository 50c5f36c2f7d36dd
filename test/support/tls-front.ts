// What stands before a hosted Temporal server: TLS, and a check of the API key. On loopback, with a certificate of its own.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect, createSecureServer } from "node:http2";
import { join } from "node:path";
import { onTestFinished } from "vitest";

const UNAUTHENTICATED = "16";

function forward(stream, headers, upstream) {
  const request = upstream.request({ ...headers, ":scheme": "http" });
  let trailers = {};
  request.on("trailers", (sent) => {
    trailers = sent;
  });
  request.on("response", (answer) => {
    if (stream.destroyed) return;
    if ("grpc-status" in answer) return stream.respond(answer, { endStream: true });
    stream.respond(answer, { waitForTrailers: true });
    request.pipe(stream);
  });
  request.on("error", () => stream.close());
  stream.on("wantTrailers", () => stream.sendTrailers(trailers)).on("close", () => request.close());
  stream.pipe(request);
}

export async function tlsFront(server, folder, apiKey) {
  const [key, certificate] = [join(folder, "key.pem"), join(folder, "certificate.pem")];
  const subject = "-subj /CN=front -addext subjectAltName=DNS:front.test -addext basicConstraints=CA:FALSE";
  const args = `req -x509 -nodes -days 1 -newkey ec -pkeyopt ec_paramgen_curve:P-256 ${subject}`.split(" ");
  execFileSync("openssl", [...args, "-keyout", key, "-out", certificate], { stdio: "pipe" });

  const upstream = connect(`http://${server.address}`);
  const front = createSecureServer({ key: readFileSync(key), cert: readFileSync(certificate) });
  const refused = [];
  front.on("stream", (stream, headers) => {
    stream.on("error", () => {});
    if (headers.authorization === `Bearer ${apiKey}`) return forward(stream, headers, upstream);
    refused.push(headers[":path"]);
    const refusal = { "grpc-status": UNAUTHENTICATED, "grpc-message": "Wrong API key" };
    stream.respond({ ":status": 200, "content-type": "application/grpc", ...refusal }, { endStream: true });
  });
  await once(front.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    front.close();
    upstream.destroy();
  });
  return { address: `127.0.0.1:${front.address().port}`, name: "front.test", certificate, refused };
}
