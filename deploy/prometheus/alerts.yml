# Only one daemon at a time reports the metrics of the whole system. "max by (job)" drops the
# instance label, so an alert on such a metric keeps firing when another daemon takes over.
# With several accounts, an alert about one of them has the label `account`.
groups:
  - name: sverka-nodes
    rules:
      - alert: SverkaNoNode
        expr: max by (job) (up{job=~"sverka.*"}) == 0 or absent(up{job=~"sverka.*"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Prometheus cannot reach any sverka daemon. Probably no codes are being checked.
          runbook: docs/operations.md#sverkanonode

      - alert: SverkaDatabaseDown
        expr: max by (job) (sverka_database_up) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No daemon can reach a database that accepts writes.
          runbook: docs/operations.md#sverkadatabasedown

      - alert: SverkaStateUnknown
        expr: max by (job) (sverka_database_up) == 1 unless on (job) sverka_nodes
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Prometheus gets no metrics about daily runs, backlogs and consumers, so their alerts cannot fire.
          runbook: docs/operations.md#sverkastateunknown

      - alert: SverkaReloadFailed
        expr: sverka_config_last_reload_successful == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The daemon {{ $labels.instance }} could not reload its settings, and goes on with the old ones.
          runbook: docs/operations.md#sverkareloadfailed

  - name: sverka-run
    rules:
      - alert: SverkaRunLate
        # A run may have no ETA yet, so the alert also fires when the deadline has passed.
        expr: |
          max by (job, account) (sverka_run_open) == 1 and (
            max by (job, account) (sverka_run_eta_timestamp_seconds) > max by (job, account) (sverka_run_deadline_timestamp_seconds)
            or max by (job, account) (sverka_run_deadline_timestamp_seconds) < time()
          )
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: '{{ with $labels.account }}Account {{ . }}: {{ end }}The daily run will not finish within recheck.window.'
          runbook: docs/operations.md#sverkarunlate

      - alert: SverkaRunNotStarted
        expr: |
          time() - max by (job, account) (sverka_run_expected_timestamp_seconds) > 0
          unless max by (job, account) (sverka_run_open) == 1
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: '{{ with $labels.account }}Account {{ . }}: {{ end }}The daily run should have started {{ $value | humanizeDuration }} ago.'
          runbook: docs/operations.md#sverkarunnotstarted

      - alert: SverkaPauseForgotten
        expr: max by (job, account, lane) (sverka_pause_age_seconds) > 2 * 3600
        labels: {severity: warning}
        annotations:
          summary: '{{ with $labels.account }}Account {{ . }}: {{ end }}The lane {{ $labels.lane }} has been paused for {{ $value | humanizeDuration }}.'
          runbook: docs/operations.md#sverkapauseforgotten

  - name: sverka-registry
    rules:
      - alert: SverkaAPIDown
        # A successful probe closes the circuit breaker for a moment, even if every batch still fails.
        # max_over_time ignores those moments.
        expr: max by (job, account) (max_over_time(sverka_breaker_open[1m])) == 1
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: '{{ with $labels.account }}Account {{ . }}: {{ end }}Requests to the registry fail, so checks give the verdict "unknown".'
          runbook: docs/operations.md#sverkaapidown

      - alert: SverkaSignInFails
        expr: |
          sum by (job, account) (increase(sverka_sign_ins_total{result="failed"}[15m])) > 0
          unless sum by (job, account) (increase(sverka_sign_ins_total{result="ok"}[15m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: '{{ with $labels.account }}Account {{ . }}: {{ end }}No daemon can get a token for the registry.'
          runbook: docs/operations.md#sverkasigninfails

      - alert: SverkaErrorsGrow
        # Each daily run retries the codes in ERROR, so their number falls and rises again.
        # The alert therefore compares it with the highest value of the last day.
        expr: |
          max by (job, account) (sverka_codes{state="error"})
          - max by (job, account) (max_over_time(sverka_codes{state="error"}[1d] offset 1h)) > 100
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: '{{ with $labels.account }}Account {{ . }}: {{ end }}{{ $value | printf "%.0f" }} more codes are in ERROR than at any time in the previous 24 hours.'
          runbook: docs/operations.md#sverkaerrorsgrow

  - name: sverka-queues
    rules:
      - alert: SverkaBacklogOld
        expr: max by (job, account) (sverka_backlog_oldest_age_seconds{lane="new"}) > 3600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: '{{ with $labels.account }}Account {{ . }}: {{ end }}A new code has waited {{ $value | humanizeDuration }} to be checked.'
          runbook: docs/operations.md#sverkabacklogold

      - alert: SverkaAccountMissing
        expr: max by (job, account) (sverka_account_missing) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The account {{ $labels.account }} is missing from the settings, so its codes are not checked.
          runbook: docs/operations.md#sverkaaccountmissing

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

  # The notices, sverka_notices, have no alert: sound business has them every day.
  - name: sverka-stock
    rules:
      - alert: SverkaUnfitGoodsInStock
        expr: max by (job, account, reason) (sverka_discrepancies{reason=~"blocked|expired|certificate_revoked"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: '{{ with $labels.account }}Account {{ . }}: {{ end }}{{ $value }} codes in stock have the reason {{ $labels.reason }}, and must not be sold.'
          runbook: docs/operations.md#sverkaunfitgoodsinstock

      - alert: SverkaUnfitGoodsSold
        expr: max by (job, account) (sverka_discrepancies{reason="sold_unfit"}) > 0
        labels: {severity: warning}
        annotations:
          summary: '{{ with $labels.account }}Account {{ . }}: {{ end }}{{ $value }} items were sold though they were unfit. That can bring a fine.'
          runbook: docs/operations.md#sverkaunfitgoodssold

      - alert: SverkaTransferOverdue
        expr: max by (job, account) (sverka_discrepancies{reason="overdue_transfer"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: '{{ with $labels.account }}Account {{ . }}: {{ end }}{{ $value }} codes have been in transit for longer than stock.transfer_within.'
          runbook: docs/operations.md#sverkatransferoverdue

      - alert: SverkaBalanceFails
        expr: max by (job, account) (sverka_balance_failed_groups) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The last pull of the balance failed for {{ $value }} product groups.
          runbook: docs/operations.md#sverkabalancefails
