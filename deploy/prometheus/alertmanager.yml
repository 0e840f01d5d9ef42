# An example: critical alerts go to a webhook, and warnings go by mail.
route:
  receiver: mail
  group_by: [job, alertname]
  routes:
    - matchers: [severity = critical]
      receiver: on-call

# While one alert fires, mute the alerts that are only its consequences.
inhibit_rules:
  - source_matchers: [alertname = SverkaSignInFails]
    target_matchers: [alertname = SverkaAPIDown]
    equal: [job]
  - source_matchers: ['alertname =~ "SverkaAPIDown|SverkaSignInFails|SverkaPauseForgotten"']
    target_matchers: [alertname = SverkaBacklogOld]
    equal: [job]

receivers:
  - name: on-call
    webhook_configs:
      - url: https://on-call.example.com/alerts
  - name: mail
    email_configs:
      - to: operations@example.com
        from: alertmanager@example.com
        smarthost: mail.example.com:587
