openapi: 3.0.3
info:
  title: Pairmail key server
  version: "1"
  license:
    name: Apache-2.0
  description: |
    TLS 1.3 only. A device offers the ALPN protocol `pairmail/1`, is shown the key that its invitation pins, and then
    speaks HTTP/1.1. Every reply is UTF-8 text.
    Version 1 may gain routes, fields and lines; readers skip lines that they do not know.
paths:
  /v1/enrol:
    post:
      summary: Uses an invitation up, and gives the current key, with the next in the last 7 days of a period
      description: The device makes its credential up and saves it first. That credential may ask again; no other can.
        A holder of a split realm refuses this route and /v1/keys with split-realm, and uses nothing up.
      security: [{credential: []}]
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema:
              type: object
              required: [invitation]
              properties:
                invitation: {type: string, description: The invitation's secret in lower-case hexadecimal}
                name: {type: string, description: A name for the device; 60 characters are kept}
      responses:
        "200": {$ref: "#/components/responses/KeyFile"}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/keys/{period}:
    get:
      summary: The key of one period, from the first in which the address was the caller's to the latest that is due
      security: [{credential: []}]
      parameters:
        - {name: period, in: path, required: true, schema: {type: integer, minimum: 0, maximum: 4294967295}}
        - name: address
          in: query
          description: An alias, a shared mailbox, or a +tag of any address that the caller holds. By default the caller's own.
          schema: {type: string}
      responses:
        "200": {$ref: "#/components/responses/KeyFile"}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/holder/enrol:
    post:
      summary: At a holder, uses an invitation up, and gives the shares of the keys that /v1/enrol would give
      description: The credential is for this holder alone. It may ask again; no other can.
      security: [{credential: []}]
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema:
              type: object
              required: [invitation, device]
              properties:
                invitation: {type: string, description: The invitation's secret in lower-case hexadecimal}
                device: {type: string, pattern: "^[0-9a-f]{16}$", description: "The device's own random id, the same at all holders"}
                name: {type: string, description: A name for the device; 60 characters are kept}
      responses:
        "200": {$ref: "#/components/responses/KeyShares"}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/shares/{period}:
    get:
      summary: A holder's share of the key of one period, by the rules of /v1/keys
      security: [{credential: []}]
      parameters:
        - {name: period, in: path, required: true, schema: {type: integer, minimum: 0, maximum: 4294967295}}
        - {name: address, in: query, description: By default the caller's own, schema: {type: string}}
      responses:
        "200": {$ref: "#/components/responses/KeyShares"}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/vouchers:
    post:
      summary: A holder's voucher for the caller, which another holder takes for 10 minutes
      security: [{credential: []}]
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema:
              type: object
              required: [target, credential-hash]
              properties:
                target: {type: string, description: The other holder's pin}
                credential-hash: {type: string, description: The SHA-256 of the hexadecimal text of the caller's credential for that holder}
      responses:
        "200":
          description: One line, as docs/kdc-api.md defines it
          content: {text/plain: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/holder/admit:
    post:
      summary: Admits a device for which as many other holders vouch as the roster's threshold
      description: The credential is the new one, for this holder. It may ask again. Bad vouchers beside enough good ones are passed over.
      security: [{credential: []}]
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema:
              type: object
              required: [address, device, vouchers]
              properties:
                address: {type: string}
                device: {type: string, pattern: "^[0-9a-f]{16}$", description: "The device's own random id, the same at all holders"}
                name: {type: string, description: A name for the device; 60 characters are kept}
                vouchers: {type: string, description: "Up to 15, parted by spaces"}
      responses:
        "200":
          description: The line "admitted ID"
          content: {text/plain: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/withdrawals:
    post:
      summary: Gives another holder of the roster this holder's withdrawals
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema:
              type: object
              required: [from, request]
              properties:
                from: {type: string, description: The caller's pin}
                request: {type: string, description: A statement of the kind withdrawals-request (see docs/kdc-api.md)}
      responses:
        "200":
          description: The signed list, or the line "unchanged"
          content: {text/plain: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/me:
    get:
      summary: What the realm speaks for, and the caller's addresses and devices
      security: [{credential: []}]
      responses:
        "200":
          description: |
            Lines of a name and a value, in any order. Times are Unix seconds.

                time <the server's>
                this-device <id>
                domain <name>
                partner <address>
                holds <member|partner|alias|shared> <first period> <address>
                recovered <period> <a leaver's address, whose key of that period the caller may have>
                adds-partners on
                device <id> <enrolled> <last seen> <name>
                oauth-client <google|microsoft> <client id> [<client secret>]
                mail-servers <imap host:port> <tls|starttls> <smtp host:port> <tls|starttls> <address|localpart>
                successor <id of the realm that takes over>
                move due
                last-period <the last for which this server gives keys>
                organisation <domain> <id of its pinned realm> <since>
                replaced-organisation <domain> <id of a realm that it had> <when that was replaced>
                organisation-realm <id> <base64 of the lines of its realm file that the id depends on>

            A holder adds these, and leaves out the devices and addresses that another holder's withdrawal blocks.

                roster-epoch <number>
                admitted-by <admin|mail|device|vouchers|sign-on:PROVIDER>
                self-service on
          content: {text/plain: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/directory:
    get:
      summary: A page of the realm's members, aliases and shared mailboxes, with their names and groups
      security: [{credential: []}]
      parameters:
        - {name: after, in: query, description: The address that the page before gave as next, schema: {type: string}}
      responses:
        "200":
          description: |
            At most 1,000 entries, whose parts are parted by tabs. The last page has no next.

                directory on
                entry <address> <name, perhaps empty> <group> ...
                next <address>
                end

            A partner gets only `directory off`, and so does everyone while the directory is turned off.
          content: {text/plain: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/invitations:
    post:
      summary: Invites a further device of the caller's person, for one day, in place of the caller's earlier invitation
      security: [{credential: []}]
      responses:
        "200":
          description: The invitation
          content: {text/plain: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/devices/{id}:
    delete:
      summary: Revokes one of the devices of the caller's person, and those that descend from it
      description: |
        Of the descendants, the caller and those in `keep` stay. Keeping one does not keep its own descendants.
        The keyword keys of the person's addresses are replaced.
      security: [{credential: []}]
      parameters:
        - {name: id, in: path, required: true, schema: {type: string, pattern: "^[0-9a-f]{1,64}$"}}
        - name: keep
          in: query
          description: Other active devices of the same person. With any other id, nothing is revoked; but a holder passes over it.
          explode: false
          schema: {type: array, items: {type: string, pattern: "^[0-9a-f]{1,64}$"}}
      responses:
        "200":
          description: Sentences that say how long their keys stay useful, and which descendants were revoked
          content: {text/plain: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/devices/{id}/descendants:
    get:
      summary: Lists the devices that revoking this one would end with it, as lines of "descendant ID"
      security: [{credential: []}]
      parameters:
        - {name: id, in: path, required: true, schema: {type: string, pattern: "^[0-9a-f]{1,64}$"}}
      responses:
        "200": {description: The list, content: {text/plain: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/keyword-keys:
    get:
      summary: Lists the addresses that have keyword search on, as lines of "listed ID ADDRESS"; for a partner, none
      security: [{credential: []}]
      responses:
        "200": {description: The list, content: {text/plain: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/keyword-keys/{id}:
    get:
      summary: Gives one public keyword key, as a signed statement (see docs/keywords-format.md)
      security: [{credential: []}]
      parameters: [{name: id, in: path, required: true, schema: {type: string}}]
      responses:
        "200": {description: The statement, content: {text/plain: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/keywords/own:
    get:
      summary: Gives the holder of an address the lines statement, secret, chosen, gateway and ticket; nothing while it is off
      description: |
        After the key server has replaced the key, there are also up to twelve lines of `former SINCE SECRET`, the
        latest first, for the keys under which the holder's rules may have been made. The ticket then has a field
        `former` with the same times.

        A holder makes no key. While one is to be replaced, it gives `replace MODE SINCE` in place of statement, secret
        and ticket, and the device publishes a key with a later `since`.
      security: [{credential: []}]
      parameters: [{name: address, in: query, required: true, schema: {type: string}}]
      responses:
        "200": {description: The lines, content: {text/plain: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/keywords/on:
    post:
      summary: Publishes a keyword key for an address that has none, and answers as /v1/keywords/own does
      security: [{credential: []}]
      requestBody:
        content:
          application/x-www-form-urlencoded:
            schema:
              required: [address, mode, key, secret]
              properties:
                address: {type: string}
                mode: {enum: [open, private]}
                chosen: {type: boolean, description: The holder has asked for this mode by name. It also confirms an open key that is on}
                since: {type: integer, description: "Required at a holder, which takes the key if this is later than that of its own: Unix milliseconds, at most 10 minutes ahead"}
                key: {type: string, description: The public key in base64url}
                secret: {type: string, description: "The secret key in an envelope from and to the address, in base64url"}
      responses:
        "200": {description: The lines, content: {text/plain: {schema: {type: string}}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/keywords/off:
    post:
      summary: Withdraws the keyword key of an address
      security: [{credential: []}]
      parameters: [{name: address, in: query, required: true, schema: {type: string}}]
      responses:
        "200": {description: It is off}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/sign-on:
    get:
      summary: How to sign in at the organisation's OpenID Connect provider
      responses:
        "200":
          description: |
            The line "off", or these.

                realm <id>
                tls-pin <pin>
                provider <the issuer's host>
                authorization <URL>
                client <id>
                max-age <seconds, or 0 for none>
                port <one that the provider accepts on the device; with none, any>
          content: {text/plain: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/sign-on/code:
    post:
      summary: Trades the provider's code for an invitation that lasts an hour
      description: After "refused:" stands one of not-confirmed, stale, other-tenant, unverified, other-account, not-a-person, renamed, device-revoked and needs-owner.
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema:
              type: object
              required: [address, code, verifier, port]
              properties:
                address: {type: string, description: The one that the user typed}
                code: {type: string}
                verifier: {type: string, pattern: "^[0-9a-f]{64}$", description: PKCE's}
                port: {type: integer, description: The one on the device that the code came to}
      responses:
        "200":
          description: An invitation, for the person's own address
          content: {text/plain: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/partners:
    post:
      summary: Makes an outsider a partner, who can then ask for a code by mail
      security: [{credential: []}]
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema:
              type: object
              required: [address]
              properties:
                address: {type: string}
      responses:
        "200":
          description: |
            One word. After any but the first, nothing has changed.

                partner        it is one now, or was before
                not-allowed    outsiders are off, or the caller is no member
                too-many       the member or the realm is at its limit
                no-outsider    it is in or below a domain of this realm, or of a pinned organisation
                for-the-owner  it was retired, or has a +, % or !
          content: {text/plain: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/codes:
    post:
      summary: Asks for a code by mail, where self-service is on or members may add outsiders
      requestBody:
        required: true
        content:
          application/x-www-form-urlencoded:
            schema:
              type: object
              required: [address]
              properties:
                address: {type: string}
      responses:
        "200":
          description: The same for every address, whether a code is sent or not
          content: {text/plain: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Refusal"}
  /.well-known/pairmail:
    get:
      summary: The realm file, which names no partner. A holder's has the present roster
      responses:
        "200":
          description: A realm file
          content: {text/plain: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Refusal"}
  /v1/openapi.yaml:
    get:
      summary: This description
      responses:
        "200":
          description: YAML
          content: {text/plain: {schema: {type: string}}}
  /health:
    get:
      summary: Whether the server can reach its database, and has caught up if it was restored
      responses:
        "200":
          description: It can give keys
          content: {text/plain: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Refusal"}
  /metrics:
    get:
      summary: Figures for Prometheus, for loopback and the addresses that --metrics-from names
      responses:
        "200":
          description: Prometheus's text format
          content: {text/plain: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Refusal"}
components:
  securitySchemes:
    credential:
      type: http
      scheme: bearer
      description: 32 random bytes in lower-case hexadecimal
  responses:
    KeyFile:
      description: A key file
      content: {text/plain: {schema: {type: string}}}
    KeyShares:
      description: |
        The lines of a share file, with the epoch in place of the realm file.

            epoch <of the roster>
            address <address>
            key-share <period> <the holder's index> <hex>
      content: {text/plain: {schema: {type: string}}}
    Refusal:
      description: |
        One line, `outcome: reason`.

        | Status | Outcomes |
        |---|---|
        | 400 | `bad-request` |
        | 403 | `refused`, `suspended`, `not-yours`, `no-self-service`, `bad-vouchers` |
        | 409 | `no-such-period`, `too-many-devices`, `split-realm`, `not-a-holder`: it is a single key server, or has left the roster |
        | 413 | `too-large`: the body has over 64 KiB |
        | 429 | `rate-limited` |
        | 500 | `internal-error` |
        | 503 | `busy`: the queue is full, or the database is out of reach. `not-caught-up`: it was restored, and waits for its administrator |
      headers:
        Retry-After:
          description: Seconds, with 429 and 503
          schema: {type: integer}
      content: {text/plain: {schema: {type: string}}}
