# Every setting of sverka, with its default. An environment variable overrides this file: SVERKA_API_URL sets api.url.
# A duration needs a unit: 500ms, 30s, 6h. Put a value in 'single quotes' if it starts with *, &, !, @, % or #.
# A setting that is marked "secret" is never printed. To read it from a file, add _file to its key: url_file.

database:
  # postgres://user:password@host:5432/name; secret. In a password, write @ as %40, / as %2F, ? as %3F and % as %25.
  # If it is empty, sverka runs an embedded PostgreSQL.
  url: ""
  dir: ""          # the embedded database's folder; if empty, $XDG_DATA_HOME/sverka or ~/.local/share/sverka
  binaries: ""     # the folder with its initdb and pg_ctl; if empty, sverka finds or downloads them
  migrate: true    # every command updates the schema if needed; with false, only `migrate` does
  pool_size: 16    # connections; a process that works on codes opens up to four more

api:
  # The registry:  https://markirovka.crpt.ru/api/v3/true-api
  # Its sandbox:   https://markirovka.sandbox.crptech.ru/api/v3/true-api
  # Sverka obeys HTTPS_PROXY and NO_PROXY, and follows no redirect.
  url: ""
  # For all processes together; if they differ, the lowest holds. The registry allows 50 for your whole company,
  # with all its other software, and may block you for more.
  requests_per_second: 10
  timeout: 2m         # for one request
  headers: {}         # extra headers for your company's gateway, such as {X-Api-Key: abc}; secret
  ca_file: ""         # extra root certificates to trust, in PEM; also for token.url
  product_group: ""   # sent as ?pg=, and best left empty: with a wrong group, real codes are "not found"

token:
  mode: signin        # how to get the registry's token: signin, gateway or static

  # For mode signin: sverka signs in with your certificate.
  sign_command: []    # a program and its arguments: see docs/configuration.md
  inn: ""             # the company's tax number, if the signer acts under a power of attorney

  # For mode gateway: a service of your company gives out the token.
  url: ""                 # must answer {"token": "…", "validTo": "<RFC 3339>"}; secret
  method: GET             # of that request
  username: ""            # for basic authentication
  password: ""            # likewise; secret
  headers: {}             # extra headers; secret
  body: ""                # sent as JSON; secret
  token_field: token      # the token's key in the reply
  expiry_field: validTo   # the key of its expiry; with none, a token is used for an hour, or until a 401

  # For mode static: you give the token yourself.
  value: ""           # it is not stored in the database; secret

# Your companies, each with a tax number of its own. Stock and the balance need these numbers.
# A name has up to 32 letters, digits, _ and -. With no accounts, there is only `default`.
accounts:
#   default:
#     inn: "7700000001"
#   dairy:
#     inn: "7700000002"               # if empty, its token.inn; only `default` may have neither
#     product_groups: [milk, water]   # whose balance is pulled, by name or by number
#     sells_for: ["7700000001"]       # other owners whose goods it may hold and ship, as an agent
#     requests_per_second: 10         # its own quota; if left out, api.requests_per_second
#     token: {mode: gateway, url: "https://gateway.example.com/dairy"}   # any key of `token`; only `default` falls back on the one above

dispatcher:
  workers: 10         # per process, shared by the accounts; each has one more for urgent codes
  batch_size: 1000    # codes in a request, at most 1000
  lease: 30s          # if a worker dies, its codes are queued again within twice this time; the same on all nodes
  grace: 10s          # after SIGTERM, the time to finish the current batches

retry:
  backoff: 30s        # the first wait after a failure; it doubles, up to 10m for a code and 5m for a registry that is down
  attempts: 5         # after this many failed attempts, a code goes to ERROR

recheck:
  schedule: "30 0 * * *"    # when `serve` starts the daily run: five cron fields, @daily or @every 48h; if empty, never
  timezone: Europe/Moscow   # for schedules, for the start of a day, and for the times that commands read and print
  window: 6h                # a run is late if it ends longer than this after its scheduled start
  every: {}                 # days between checks, by status, such as {RETIRED: 30, WRITTEN_OFF: never}; otherwise daily
  not_found_share: 0.2      # pause if a larger share of known codes become NOT_FOUND, or lose their owner or expiration date
  changed_share: 1          # pause if a larger share of known codes change; 1 means never

check:
  timeout: 2m                 # if no code is answered for this long, the remaining codes are not_checked
  expiring: 168h              # goods that expire within this time get the reason "expiring"
  expiring_by_group: {}       # replaces expiring for some product groups, such as {milk: 48h}
  owner_untracked_groups: []  # the groups that you receive by quantity, whose owner stays the producer, such as [water]
  retention: 168h             # a check started over HTTP outlasts a restart, and is deleted after this time

stock:
  transfer_within: 120h # goods that are in transit for longer than this raise the alarm overdue_transfer

balance:
  schedule: ""          # when `serve` pulls the registry's lists of our codes, in cron format; if empty, never

feed:
  retention: 168h       # events are kept at least this long
  max_retention: 720h   # events that a consumer has not read are kept up to this long

retention:
  forget_after: {}      # stop checking a code whose state is this old, by status, such as {RETIRED: 2160h}

# Where `serve` sends the feed's events. A webhook's name is also its name as a consumer. There are none by default.
webhooks:
#   warehouse:
#     url: https://warehouse.example.com/sverka   # secret
#     secret: whsec_…     # the signing key; to make one: echo whsec_$(openssl rand -base64 32)
#     kinds: []           # any of first_seen, changed and forgotten; if empty, all kinds
#     fields: []          # only events that change one of these, such as [status, owner_inn]
#     owner: []           # only codes that have or had one of these owners; ours is every account's tax number
#     product_group: []   # only codes of these groups, such as [milk]
#     in_stock: ""        # true for only the codes that are in a place, false for only the others
#     becomes: []         # only events that give a code one of these reasons, such as [blocked]
#     from: start         # where a new webhook starts: at the oldest event that is kept, or at the end
#     on_refusal: park    # park sets a refused event aside; stop also holds back the later ones of its bucket, to keep the order
#     batch_size: 100     # events in a request
#     timeout: 30s        # for one request
#     headers: {}         # extra headers; secret
#     ca_file: ""         # extra root certificates to trust, in PEM

http:
  listen: 127.0.0.1:8080    # callers on other machines also need an API key: sverka key add NAME
  tls_cert_file: ""         # in PEM; if set, only HTTPS is served
  tls_key_file: ""          # leave empty if the key is in the certificate's file
  max_backlog: 10000000     # if an account has more new codes queued, a request that adds more gets 429
  max_waiting: 1000         # how many requests to one daemon may wait for a check or for events at once
  private_metrics: false    # true: /metrics needs a key for all accounts, and fails while the database is down

log:
  level: info         # debug, info, warn or error
  format: text        # text or json; logs go to standard error
