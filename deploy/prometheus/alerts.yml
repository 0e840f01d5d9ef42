# One node at a time exports what is true of the whole database. "max by (job)" keeps an
# alert on such a metric the same alert when another node takes over.
groups:
  - name: sverka-nodes
    rules:
      - alert: SverkaNoNode
        expr: max by (job) (up{job=~"sverka.*"}) == 0 or absent(up{job=~"sverka.*"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No node is alive, so nothing is checked.
          runbook: docs/operations.md#sverkanonode

      - alert: SverkaDatabaseDown
        expr: max by (job) (sverka_database_up) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No node can reach the database.
          runbook: docs/operations.md#sverkadatabasedown

      - alert: SverkaStateUnknown
        expr: max by (job) (sverka_database_up) == 1 unless on (job) sverka_nodes
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: No scraped node reports runs, backlogs and consumers, so their alerts cannot fire.
          runbook: docs/operations.md#sverkastateunknown

  - name: sverka-run
    rules:
      - alert: SverkaRunLate
        # A run that stands still has no ETA, but its deadline passes all the same.
        expr: |
          max by (job) (sverka_run_open) == 1 and (
            max by (job) (sverka_run_eta_timestamp_seconds) > max by (job) (sverka_run_deadline_timestamp_seconds)
            or max by (job) (sverka_run_deadline_timestamp_seconds) < time()
          )
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: The daily run will miss its window.
          runbook: docs/operations.md#sverkarunlate

      - alert: SverkaRunNotStarted
        expr: |
          time() - max by (job) (sverka_run_expected_timestamp_seconds) > 0
          unless max by (job) (sverka_run_open) == 1
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: The daily run should have started {{ $value | humanizeDuration }} ago.
          runbook: docs/operations.md#sverkarunnotstarted

      - alert: SverkaPauseForgotten
        expr: max by (job, lane) (sverka_pause_age_seconds) > 2 * 3600
        labels: {severity: warning}
        annotations:
          summary: The lane {{ $labels.lane }} has been paused for {{ $value | humanizeDuration }}.
          runbook: docs/operations.md#sverkapauseforgotten

  - name: sverka-registry
    rules:
      - alert: SverkaAPIDown
        # A probe that passes closes the breaker for a moment, also while every batch fails.
        expr: max by (job) (max_over_time(sverka_breaker_open[1m])) == 1
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: The registry's API is down, and checks give the verdict unknown.
          runbook: docs/operations.md#sverkaapidown

      - alert: SverkaSignInFails
        expr: |
          sum by (job) (increase(sverka_sign_ins_total{result="failed"}[15m])) > 0
          unless sum by (job) (increase(sverka_sign_ins_total{result="ok"}[15m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No node can get a token from the registry.
          runbook: docs/operations.md#sverkasigninfails

      - alert: SverkaErrorsGrow
        # Each daily run retries the codes in ERROR, so their number dips and returns. Only
        # what is above the last day's peak is news.
        expr: |
          max by (job) (sverka_codes{state="error"})
          - max by (job) (max_over_time(sverka_codes{state="error"}[1d] offset 1h)) > 100
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: '{{ $value | printf "%.0f" }} more codes are in ERROR than at any time in the day before.'
          runbook: docs/operations.md#sverkaerrorsgrow

  - name: sverka-queues
    rules:
      - alert: SverkaBacklogOld
        expr: max by (job) (sverka_backlog_oldest_age_seconds{lane="new"}) > 3600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A code has waited {{ $value | humanizeDuration }} in the lane new.
          runbook: docs/operations.md#sverkabacklogold

      - alert: SverkaInboxStuck
        expr: max by (job) (sverka_inbox_oldest_age_seconds) > 600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A row has waited {{ $value | humanizeDuration }} in sverka.inbox.
          runbook: docs/operations.md#sverkainboxstuck

      - alert: SverkaConsumerLags
        expr: max by (job, consumer) (sverka_feed_lag_seconds) > 3600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The consumer {{ $labels.consumer }} is {{ $value | humanizeDuration }} behind.
          runbook: docs/operations.md#sverkaconsumerlags

      - alert: SverkaConsumerFellOff
        expr: max by (job, consumer) (sverka_feed_fell_off) == 1
        labels: {severity: warning}
        annotations:
          summary: Events were deleted before the consumer {{ $labels.consumer }} read them.
          runbook: docs/operations.md#sverkaconsumerfelloff

      - alert: SverkaEventsParked
        expr: max by (job, consumer) (sverka_feed_parked_events) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The receiver of the webhook {{ $labels.consumer }} has refused {{ $value }} events.
          runbook: docs/operations.md#sverkaeventsparked
