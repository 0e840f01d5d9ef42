# All of sverka's settings, with their default values. docs/configuration.md explains them.
# An environment variable overrides this file. For example, SVERKA_API_URL sets api.url.
# To read a secret from a file, add _file to its key: url_file, value_file, and so on.

database:
  url: ""          # postgres://user:password@host:5432/name; if empty, sverka runs an embedded PostgreSQL
  dir: ""          # the embedded database's folder; if empty, ~/.local/share/sverka
  binaries: ""     # the folder with initdb and pg_ctl; if empty, sverka finds or downloads them
  migrate: true    # every command updates the schema if needed
  pool_size: 16    # connections; a process that works on codes opens up to four more

api:
  # The registry:  https://markirovka.crpt.ru/api/v3/true-api
  # Its sandbox:   https://markirovka.sandbox.crptech.ru/api/v3/true-api
  url: ""
  requests_per_second: 10   # for all processes together; the registry allows 50 for your whole company
  timeout: 2m               # for one request
  headers: {}               # extra headers for your company's gateway, such as {X-Api-Key: abc}
  ca_file: ""               # extra root certificates to trust, in PEM
  product_group: ""         # best left empty: with a wrong group, real codes are "not found"

token:
  mode: signin        # how to get the registry's token: signin, gateway or static

  # For mode signin: sverka signs in with your certificate.
  sign_command: []    # reads the challenge on standard input, and prints the attached signature in base64
  inn: ""             # the participant's tax number, if the signer acts under a power of attorney

  # For mode gateway: a service of your company gives out the token.
  url: ""             # must answer {"token": "…", "validTo": "<RFC 3339>"}
  method: GET
  username: ""        # for basic authentication
  password: ""
  headers: {}
  body: ""            # sent as JSON
  token_field: token
  expiry_field: validTo

  # For mode static: you give the token yourself.
  value: ""

# For several companies in one installation: see docs/accounts.md. By default there is only one.
accounts:
#   default:              # takes `token` from above
#     inn: "7700000001"
#   dairy:
#     inn: "7700000002"
#     product_groups: [milk, water]
#     sells_for: ["7700000001"]
#     requests_per_second: 10
#     token: {mode: gateway, url: "https://gateway.example.com/dairy/getToken"}

dispatcher:
  workers: 10         # per process; one extra worker takes only urgent codes
  batch_size: 1000    # codes in a request, at most 1000
  lease: 30s          # if a worker dies, its codes are queued again within twice this time
  grace: 10s          # after SIGTERM, the time to finish the current batches

retry:
  backoff: 30s        # the first wait before sverka tries a failed code, or a registry that is down, again
  attempts: 5         # after this many failed attempts, a code goes to ERROR

recheck:
  schedule: "30 0 * * *"    # when the daily run starts, in cron format; it may be several times a day; if empty, never
  timezone: Europe/Moscow   # for the schedule, and for deciding when a day begins
  window: 6h                # a daily run that takes longer than this is late
  every: {}                 # days between checks, by status, such as {RETIRED: 30, WRITTEN_OFF: never}
  not_found_share: 0.2      # pause if a larger share of known codes become NOT_FOUND, or lose their owner or expiration date
  changed_share: 1          # pause if a larger share of known codes change; 1 means never

check:
  timeout: 2m           # if no code is answered for this long, the remaining codes are not_checked
  expiring: 168h        # goods that expire within this time get the reason "expiring"
  expiring_by_group: {}       # replaces expiring for some product groups, such as {milk: 48h}
  owner_untracked_groups: []  # the product groups that you receive by quantity, such as [water]
  retention: 168h       # a check started over HTTP is deleted after this time

stock:
  transfer_within: 120h # goods that are in transit for longer than this raise the alarm overdue_transfer

balance:
  schedule: ""          # when `serve` pulls the registry's lists of our codes, in cron format; see docs/stock.md

feed:
  retention: 168h       # events are kept at least this long
  max_retention: 720h   # events that a consumer has not read are kept up to this long

retention:
  forget_after: {}      # stop checking a code whose state is this old, by status, such as {RETIRED: 2160h}

# Where `serve` sends the feed's events. Each webhook has a name. There are none by default.
webhooks:
#   warehouse:
#     url: https://warehouse.example.com/sverka
#     secret: whsec_…     # to make one: echo whsec_$(openssl rand -base64 32)
#     kinds: []           # any of first_seen, changed and forgotten; if empty, all kinds
#     fields: []          # send only events that change one of these, such as [status, owner_inn]
#     owner: []           # only codes that have or had one of these owners; ours is every account's tax number
#     product_group: []   # only codes of these groups, such as [milk]
#     in_stock: ""        # true for only the codes that are in a place, false for only the others
#     becomes: []         # only events that give a code one of these reasons, such as [blocked]
#     from: start         # where a new webhook starts: at the oldest event that is kept, or at the end
#     on_refusal: park    # park sets a refused event aside; stop also holds back later events, to keep the order
#     batch_size: 100
#     timeout: 30s
#     headers: {}
#     ca_file: ""

http:
  listen: 127.0.0.1:8080    # callers on other machines also need an API key: sverka key add NAME
  tls_cert_file: ""         # in PEM; if set, only HTTPS is served
  tls_key_file: ""          # leave empty if the key is in the certificate's file
  max_backlog: 10000000     # if more new codes are queued, POST /v1/codes gets 429
  max_waiting: 1000         # how many requests may wait for a check or for events at once
  private_metrics: false    # true: /metrics needs an API key that is not limited to accounts

log:
  level: info         # debug, info, warn or error
  format: text        # text or json
