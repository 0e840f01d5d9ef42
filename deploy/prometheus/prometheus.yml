global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  # Use one job per database, and list all its daemons. The job's name must start with "sverka".
  - job_name: sverka
    static_configs:
      - targets: ["sverka:8080"]

# To receive alerts, run an Alertmanager with alertmanager.yml and put its address here.
# alerting:
#   alertmanagers:
#     - static_configs:
#         - targets: ["127.0.0.1:9093"]
