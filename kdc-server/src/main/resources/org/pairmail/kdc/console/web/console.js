// Passkeys, copying, and the menu on a phone. Every other part of the console works without scripts.
"use strict";

const bytesOf = (text) => Uint8Array.from(atob(text.replace(/-/g, "+").replace(/_/g, "/")), (c) => c.charCodeAt(0));

const textOf = (buffer) =>
  btoa(String.fromCharCode(...new Uint8Array(buffer))).replace(/\+/g, "-").replace(/\//g, "_").replace(/=/g, "");

function complain(form, words) {
  document.querySelectorAll("[role=alert]").forEach((earlier) => earlier.remove());
  const notice = document.createElement("div");
  notice.className = "notice bad";
  notice.setAttribute("role", "alert");
  notice.textContent = words;
  form.before(notice);
}

// The form's data-passkey is where its challenge comes from. The authenticator's answer goes into its hidden fields.
async function usePasskey(form) {
  const answer = await fetch(form.dataset.passkey, { method: "POST", body: new URLSearchParams(new FormData(form)) });
  if (answer.headers.get("Content-Type") !== "application/json") {
    const page = new DOMParser().parseFromString(await answer.text(), "text/html");
    complain(form, page.querySelector(".notice")?.textContent ?? "The key server did not answer. Try again.");
    return;
  }
  const publicKey = await answer.json();
  form.elements.challenge.value = publicKey.challenge;
  publicKey.challenge = bytesOf(publicKey.challenge);
  if (publicKey.user) {
    publicKey.user.id = bytesOf(publicKey.user.id);
    publicKey.excludeCredentials.forEach((known) => (known.id = bytesOf(known.id)));
  }
  const credential = await navigator.credentials[publicKey.user ? "create" : "get"]({ publicKey });
  for (const [name, value] of Object.entries({
    credential: credential.rawId,
    client: credential.response.clientDataJSON,
    attestation: credential.response.attestationObject,
    authenticator: credential.response.authenticatorData,
    signature: credential.response.signature,
  })) {
    if (value) {
      form.elements[name].value = textOf(value);
    }
  }
  form.submit();
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.dataset.passkey) {
    event.preventDefault();
    usePasskey(form).catch((error) =>
      complain(
        form,
        {
          InvalidStateError: "This device has a passkey for your account already.",
          NotAllowedError: "No passkey was used. It was cancelled, it took too long, or this device has none.",
          TypeError: "The key server cannot be reached, or this browser has no passkeys.",
        }[error.name] ?? `The browser refused the passkey: ${error.message}`,
      ),
    );
  }
});

document.addEventListener("click", async ({ target }) => {
  if (target.matches("[data-copy]")) {
    const value = target.previousElementSibling;
    getSelection().selectAllChildren(value);
    await navigator.clipboard.writeText(value.textContent);
    target.textContent = "Copied";
    setTimeout(() => (target.textContent = "Copy"), 2000);
  } else if (target.matches("[data-menu]")) {
    target.setAttribute("aria-expanded", String(target.getAttribute("aria-expanded") !== "true"));
  }
});
