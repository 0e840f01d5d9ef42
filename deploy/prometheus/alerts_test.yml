# promtool test rules alerts_test.yml
#
# Each test names every alert that fires, so an unexpected alert also fails the test.
# The clock starts at 0, and a series has a value each minute.
rule_files: [alerts.yml]

tests:
  - name: all is well
    interval: 1m
    input_series:
      # Node b is down, and in the middle of a run node c takes over the shared metrics from node a.
      - &up {series: 'up{job="sverka", instance="a"}', values: 1x180}
      - {series: 'up{job="sverka", instance="b"}', values: 0x180}
      - {series: 'up{job="sverka", instance="c"}', values: 1x180}
      - {series: 'sverka_database_up{job="sverka", instance="a"}', values: 1x89 0x90}
      - {series: 'sverka_database_up{job="sverka", instance="c"}', values: 1x180}
      - {series: 'sverka_nodes{job="sverka", instance="a"}', values: 2x89 stale}
      - {series: 'sverka_nodes{job="sverka", instance="c"}', values: _x91 1x89}
      - {series: 'sverka_run_open{job="sverka", instance="a"}', values: 1x89 stale}
      - {series: 'sverka_run_open{job="sverka", instance="c"}', values: _x89 1x30 0x60}
      # The first estimates are too late, and the deadline passes after the run has ended.
      - {series: 'sverka_run_eta_timestamp_seconds{job="sverka", instance="a"}', values: 20000x5 7200x83 stale}
      - {series: 'sverka_run_eta_timestamp_seconds{job="sverka", instance="c"}', values: _x89 7200x91}
      - {series: 'sverka_run_deadline_timestamp_seconds{job="sverka", instance="a"}', values: 9000x89 stale}
      - {series: 'sverka_run_deadline_timestamp_seconds{job="sverka", instance="c"}', values: _x89 9000x91}
      - {series: 'sverka_run_expected_timestamp_seconds{job="sverka"}', values: 86400x180}
      - {series: 'sverka_pause_age_seconds{job="sverka", lane="new"}', values: 0+60x30 0x150}
      - {series: 'sverka_breaker_open{job="sverka"}', values: 0x20 1x5 0x155}
      # One node fails to sign in, and then another node succeeds.
      - {series: 'sverka_sign_ins_total{job="sverka", instance="a", result="failed"}', values: 0x30 1x150}
      - {series: 'sverka_sign_ins_total{job="sverka", instance="c", result="ok"}', values: 0x31 1x149}
      # The run retries yesterday's errors, and they fail again.
      - {series: 'sverka_codes{job="sverka", state="error"}', values: 500 0x99 520x80}
      - {series: 'sverka_backlog_oldest_age_seconds{job="sverka", lane="new"}', values: 0+60x30 0x150}
      - {series: 'sverka_backlog_oldest_age_seconds{job="sverka", lane="recheck"}', values: 86400x180}
      - {series: 'sverka_inbox_oldest_age_seconds{job="sverka"}', values: 1x180}
      - {series: 'sverka_feed_lag_seconds{job="sverka", consumer="tills"}', values: 600x180}
      - {series: 'sverka_feed_fell_off{job="sverka", consumer="tills"}', values: 0x180}
      - {series: 'sverka_feed_parked_events{job="sverka", consumer="tills"}', values: 0x60 1x5 0x115}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[3h])', eval_time: 3h}

  - name: the last node dies, while a node of another job stays up
    interval: 1m
    input_series:
      - {series: 'up{job="sverka", instance="a"}', values: 1x9 0x10}
      - {series: 'up{job="sverka", instance="b"}', values: 0x20}
      - {series: 'up{job="sverka-sandbox", instance="c"}', values: 1x20}
    promql_expr_test:
      - {expr: &firing 'count by (alertname, job, account, lane, consumer) (ALERTS{alertstate="firing"})', eval_time: 11m}
      - {expr: *firing, eval_time: 12m, exp_samples: [{labels: '{alertname="SverkaNoNode", job="sverka"}', value: 1}]}

  - name: no node is scraped at all
    interval: 1m
    input_series:
      - {series: 'up{job="postgres"}', values: 1x5}
    promql_expr_test:
      - {expr: *firing, eval_time: 2m, exp_samples: [{labels: '{alertname="SverkaNoNode"}', value: 1}]}

  - name: the database goes away
    interval: 1m
    input_series:
      - *up
      - {series: 'sverka_database_up{job="sverka", instance="a"}', values: 1x9 0x10}
      - {series: 'sverka_database_up{job="sverka", instance="b"}', values: 0x20}
      - {series: 'sverka_nodes{job="sverka", instance="a"}', values: 1x9 stale}
    promql_expr_test:
      - {expr: *firing, eval_time: 11m}
      - {expr: *firing, eval_time: 12m, exp_samples: [{labels: '{alertname="SverkaDatabaseDown", job="sverka"}', value: 1}]}

  - name: the node that exports the shared metrics is not scraped
    interval: 1m
    input_series:
      - *up
      - {series: 'sverka_database_up{job="sverka", instance="a"}', values: 1x20}
      - {series: 'sverka_nodes{job="sverka", instance="a"}', values: 1x9 stale}
    promql_expr_test:
      - {expr: *firing, eval_time: 14m}
      - {expr: *firing, eval_time: 15m, exp_samples: [{labels: '{alertname="SverkaStateUnknown", job="sverka"}', value: 1}]}

  - name: the run slows down, and the alert keeps firing when another node reports the run
    interval: 1m
    input_series:
      - *up
      - {series: 'sverka_run_open{job="sverka", instance="a"}', values: 1x14 stale}
      - {series: 'sverka_run_open{job="sverka", instance="b"}', values: _x15 1x15}
      - {series: 'sverka_run_deadline_timestamp_seconds{job="sverka", instance="a"}', values: 9000x14 stale}
      - {series: 'sverka_run_deadline_timestamp_seconds{job="sverka", instance="b"}', values: _x15 9000x15}
      - {series: 'sverka_run_eta_timestamp_seconds{job="sverka", instance="a"}', values: 7200x9 9600x4 stale}
      - {series: 'sverka_run_eta_timestamp_seconds{job="sverka", instance="b"}', values: _x15 9600x15}
    promql_expr_test:
      - {expr: *firing, eval_time: 19m}
      - {expr: *firing, eval_time: 20m, exp_samples: [{labels: '{alertname="SverkaRunLate", job="sverka"}', value: 1}]}

  - name: a run with no ETA passes its deadline
    interval: 1m
    input_series:
      - *up
      - {series: 'sverka_run_open{job="sverka"}', values: 1x30}
      - {series: 'sverka_run_deadline_timestamp_seconds{job="sverka"}', values: 600x30}
    promql_expr_test:
      - {expr: *firing, eval_time: 20m}
      - {expr: *firing, eval_time: 21m, exp_samples: [{labels: '{alertname="SverkaRunLate", job="sverka"}', value: 1}]}

  - name: the scheduled time passes and no run starts
    interval: 1m
    input_series:
      - *up
      - {series: 'sverka_run_open{job="sverka"}', values: 0x30}
      - {series: 'sverka_run_expected_timestamp_seconds{job="sverka"}', values: 600x30}
    promql_expr_test:
      - {expr: *firing, eval_time: 20m}
      - {expr: *firing, eval_time: 21m, exp_samples: [{labels: '{alertname="SverkaRunNotStarted", job="sverka"}', value: 1}]}

  - name: a lane stays paused for two hours
    interval: 1m
    input_series:
      - *up
      - {series: 'sverka_pause_age_seconds{job="sverka", lane="recheck"}', values: 0+60x130}
      - {series: 'sverka_pause_age_seconds{job="sverka", lane="new"}', values: 0x130}
    promql_expr_test:
      - {expr: *firing, eval_time: 120m}
      - {expr: *firing, eval_time: 121m, exp_samples: [{labels: '{alertname="SverkaPauseForgotten", job="sverka", lane="recheck"}', value: 1}]}

  - name: the API goes down, and one probe succeeds
    interval: 1m
    input_series:
      - *up
      - {series: 'sverka_breaker_open{job="sverka"}', values: 0x9 1x3 0 1x15}
    promql_expr_test:
      - {expr: *firing, eval_time: 19m}
      - {expr: *firing, eval_time: 20m, exp_samples: [{labels: '{alertname="SverkaAPIDown", job="sverka"}', value: 1}]}

  - name: sign-in fails on one node after another
    interval: 1m
    input_series:
      - *up
      - {series: 'sverka_sign_ins_total{job="sverka", instance="a", result="failed"}', values: 0x9 1x20}
      - {series: 'sverka_sign_ins_total{job="sverka", instance="b", result="failed"}', values: 0x11 1x18}
      - {series: 'sverka_sign_ins_total{job="sverka", instance="a", result="ok"}', values: 3x30}
    promql_expr_test:
      - {expr: *firing, eval_time: 14m}
      - {expr: *firing, eval_time: 15m, exp_samples: [{labels: '{alertname="SverkaSignInFails", job="sverka"}', value: 1}]}

  - name: errors exceed the last day's peak
    interval: 1m
    input_series:
      - *up
      - {series: 'sverka_codes{job="sverka", state="error"}', values: 500 0x98 700x20}
    promql_expr_test:
      - {expr: *firing, eval_time: 104m}
      - {expr: *firing, eval_time: 105m, exp_samples: [{labels: '{alertname="SverkaErrorsGrow", job="sverka"}', value: 1}]}

  - name: a new code waits
    interval: 1m
    input_series:
      - *up
      - {series: 'sverka_backlog_oldest_age_seconds{job="sverka", lane="new"}', values: 0+60x70}
    promql_expr_test:
      - {expr: *firing, eval_time: 65m}
      - {expr: *firing, eval_time: 66m, exp_samples: [{labels: '{alertname="SverkaBacklogOld", job="sverka"}', value: 1}]}

  - name: the inbox is not emptied
    interval: 1m
    input_series:
      - *up
      - {series: 'sverka_inbox_oldest_age_seconds{job="sverka"}', values: 0+60x20}
    promql_expr_test:
      - {expr: *firing, eval_time: 15m}
      - {expr: *firing, eval_time: 16m, exp_samples: [{labels: '{alertname="SverkaInboxStuck", job="sverka"}', value: 1}]}

  - name: one consumer stops reading
    interval: 1m
    input_series:
      - *up
      - {series: 'sverka_feed_lag_seconds{job="sverka", consumer="tills"}', values: 0+60x70}
      - {series: 'sverka_feed_lag_seconds{job="sverka", consumer="warehouse"}', values: 0x70}
    promql_expr_test:
      - {expr: *firing, eval_time: 65m}
      - {expr: *firing, eval_time: 66m, exp_samples: [{labels: '{alertname="SverkaConsumerLags", job="sverka", consumer="tills"}', value: 1}]}

  - name: events are deleted before a consumer reads them
    interval: 1m
    input_series:
      - *up
      - {series: 'sverka_feed_fell_off{job="sverka", consumer="tills"}', values: 0x9 1x5}
    promql_expr_test:
      - {expr: *firing, eval_time: 9m}
      - {expr: *firing, eval_time: 10m, exp_samples: [{labels: '{alertname="SverkaConsumerFellOff", job="sverka", consumer="tills"}', value: 1}]}

  - name: a receiver refuses events
    interval: 1m
    input_series:
      - *up
      - {series: 'sverka_feed_parked_events{job="sverka", consumer="warehouse"}', values: 0x9 2x20}
    promql_expr_test:
      - {expr: *firing, eval_time: 24m}
      - {expr: *firing, eval_time: 25m, exp_samples: [{labels: '{alertname="SverkaEventsParked", job="sverka", consumer="warehouse"}', value: 1}]}

  - name: one account is down and another is missing, while a third works, and a reload fails
    interval: 1m
    input_series:
      - *up
      - {series: 'sverka_breaker_open{job="sverka", account="dairy"}', values: 1x20}
      - {series: 'sverka_breaker_open{job="sverka", account="default"}', values: 0x20}
      - {series: 'sverka_sign_ins_total{job="sverka", account="dairy", result="failed"}', values: 0+1x20}
      - {series: 'sverka_sign_ins_total{job="sverka", account="default", result="ok"}', values: 0+1x20}
      - {series: 'sverka_account_missing{job="sverka", account="shop"}', values: 1x20}
      - {series: 'sverka_config_last_reload_successful{job="sverka", instance="a"}', values: 1x9 0x10}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="SverkaAPIDown", job="sverka", account="dairy"}', value: 1}
          - {labels: '{alertname="SverkaSignInFails", job="sverka", account="dairy"}', value: 1}
          - {labels: '{alertname="SverkaAccountMissing", job="sverka", account="shop"}', value: 1}
          - {labels: '{alertname="SverkaReloadFailed", job="sverka"}', value: 1}

  - name: goods in stock are blocked and a pull fails, while a day's sales raise nothing
    interval: 1m
    input_series:
      - *up
      - {series: 'sverka_discrepancies{job="sverka", reason="blocked"}', values: 3x20}
      - {series: 'sverka_discrepancies{job="sverka", reason="expired"}', values: 0x20}
      - {series: 'sverka_discrepancies{job="sverka", reason="sold_since_load"}', values: 900x20}
      - {series: 'sverka_balance_failed_groups{job="sverka"}', values: 1x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="SverkaUnfitGoodsInStock", job="sverka"}', value: 1}
          - {labels: '{alertname="SverkaBalanceFails", job="sverka"}', value: 1}

  - name: sound business has only notices
    interval: 1m
    input_series:
      - *up
      - {series: 'sverka_discrepancies{job="sverka", reason="expiring"}', values: 311x180}
      - {series: 'sverka_discrepancies{job="sverka", reason="in_transit"}', values: 60x180}
      - {series: 'sverka_discrepancies{job="sverka", reason="sold_since_load"}', values: 900x180}
      - {series: 'sverka_discrepancies{job="sverka", reason="sold_unfit"}', values: 0x180}
      - {series: 'sverka_discrepancies{job="sverka", reason="overdue_transfer"}', values: 0x180}
      - {series: 'sverka_notices{job="sverka", reason="expiring"}', values: 311x180}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[3h])', eval_time: 3h}

  - name: goods with a revoked certificate are sold, and the sale is accepted as known
    interval: 1m
    input_series:
      - *up
      - {series: 'sverka_discrepancies{job="sverka", account="retail", reason="certificate_revoked"}', values: 2x9 0x20}
      - {series: 'sverka_discrepancies{job="sverka", account="retail", reason="sold_unfit"}', values: 0x9 2x9 0x10}
      - {series: 'sverka_discrepancies{job="sverka", account="default", reason="sold_unfit"}', values: 0x30}
    promql_expr_test:
      - {expr: *firing, eval_time: 9m, exp_samples: [{labels: '{alertname="SverkaUnfitGoodsInStock", job="sverka", account="retail"}', value: 1}]}
      - {expr: *firing, eval_time: 10m, exp_samples: [{labels: '{alertname="SverkaUnfitGoodsSold", job="sverka", account="retail"}', value: 1}]}
      - {expr: *firing, eval_time: 20m}

  - name: a document is never signed
    interval: 1m
    input_series:
      - *up
      - {series: 'sverka_discrepancies{job="sverka", reason="in_transit"}', values: 60x9 0x10}
      - {series: 'sverka_discrepancies{job="sverka", reason="overdue_transfer"}', values: 0x9 60x10}
    promql_expr_test:
      - {expr: *firing, eval_time: 14m}
      - {expr: *firing, eval_time: 15m, exp_samples: [{labels: '{alertname="SverkaTransferOverdue", job="sverka"}', value: 1}]}
