# sverka's settings, each at its default. docs/configuration.md explains them.
# The environment wins over this file: api.url is SVERKA_API_URL.
# A secret can come from a file instead: url_file for url, value_file for value, and so on.

database:
  url: ""          # postgres://user:password@host:5432/name; empty runs an embedded PostgreSQL
  dir: ""          # where the embedded one lives; empty is ~/.local/share/sverka
  binaries: ""     # the folder of its initdb and pg_ctl; empty finds or downloads them
  migrate: true    # let every command bring the schema up to date
  pool_size: 16    # connections; a process that works on codes opens up to four more

api:
  # The registry:  https://markirovka.crpt.ru/api/v3/true-api
  # Its sandbox:   https://markirovka.sandbox.crptech.ru/api/v3/true-api
  url: ""
  requests_per_second: 10   # for all processes together; your other software shares the registry's 50
  timeout: 2m               # for one request
  headers: {}               # for a company's gateway, such as {X-Api-Key: abc}
  ca_file: ""               # a root certificate to trust, in PEM
  product_group: ""         # leave it empty: with a wrong one, real codes are "not found"

token:
  mode: signin        # signin, gateway or static

  # signin
  sign_command: []    # reads the challenge on standard input, prints the attached signature in base64
  inn: ""             # the participant's tax number, if the signer acts under a power of attorney

  # gateway
  url: ""             # answers {"token": "…", "validTo": "<RFC 3339>"}
  method: GET
  username: ""        # with password, for basic authentication
  password: ""
  headers: {}
  body: ""            # sent as JSON
  token_field: token
  expiry_field: validTo

  # static
  value: ""

dispatcher:
  workers: 10         # per process; one more is kept for urgent codes
  batch_size: 1000    # codes in a request, at most 1000
  lease: 30s          # a dead worker's codes are back in work within two of these
  grace: 10s          # for the batches in hand, after SIGTERM

retry:
  backoff: 30s        # the first wait for a code's retry, and for a probe of an API that is down
  attempts: 5         # then the code goes to ERROR

recheck:
  schedule: "30 0 * * *"    # cron; empty turns the daily run off
  timezone: Europe/Moscow   # of the schedule and of "today"
  window: 6h                # the time in which a daily run should finish
  every: {}                 # days between checks by status, such as {RETIRED: 30, WRITTEN_OFF: never}
  not_found_share: 0.2      # pause when more of the re-checked codes than this turn NOT_FOUND, or lose their owner or date
  changed_share: 1          # pause when more of the re-checked codes than this change; 1 is never

check:
  timeout: 2m           # without progress; the codes still unanswered are then not_checked
  expiring: 168h        # shelf life left below which a code is expiring
  retention: 168h       # a check made over HTTP is deleted after this long

feed:
  retention: 168h       # events are kept this long,
  max_retention: 720h   # and up to this long while a consumer has yet to read them

# Consumers that `serve` delivers to, each under its name. There are none by default.
webhooks:
#   warehouse:
#     url: https://warehouse.example.com/sverka
#     secret: whsec_…     # echo whsec_$(openssl rand -base64 32)
#     kinds: []           # of first_seen, changed and forgotten; empty is all
#     fields: []          # only events that change one of these, such as [status, owner_inn]
#     on_refusal: park    # or stop, to keep strict order
#     batch_size: 100
#     timeout: 30s
#     headers: {}
#     ca_file: ""

http:
  listen: 127.0.0.1:8080    # other machines also need a key: sverka key add NAME
  tls_cert_file: ""         # PEM; with it, only HTTPS is served
  tls_key_file: ""          # empty if the key is in the certificate's file
  max_backlog: 10000000     # with more codes waiting, ordinary intake gets 429
  max_waiting: 1000         # requests that wait for a check or a change at once

log:
  level: info         # debug, info, warn or error
  format: text        # or json
