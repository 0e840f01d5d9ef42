global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  # A job per database, with every node in it. Its name must begin with "sverka".
  - job_name: sverka
    static_configs:
      - targets: ["sverka:8080"]

# To be told of alerts, run an Alertmanager with alertmanager.yml and name it here.
# alerting:
#   alertmanagers:
#     - static_configs:
#         - targets: ["127.0.0.1:9093"]
