schema: 1
tools_list: tools.json
ids: {"003": ws-114, "004": ws-207, "011": app-03}
tools:
  get_wazuh_alert:
    to: get_alert
    args: {id: alert_id}
  search_security_events: search_events
  get_wazuh_agent:
    to: get_host
    args: {host: agent_id}
  check_ioc_reputation: lookup_indicator
  get_wazuh_cluster_health: {harmless: true}
  wazuh_isolate_host:
    to: isolate_host
    args: {host: agent_id}
  wazuh_unisolate_host:
    to: release_host
    args: {host: agent_id}
  wazuh_block_ips:
    to: block_indicator
    args:
      indicator: {from: ip_addresses, each: true}
      hours: {from: duration, values: {short: 1, day: 24, week: 168}, default: 24}
  wazuh_active_response:
    by: command
    within: parameters
    cases:
      disable-account: {to: disable_account, args: {account: username}}
      kill-process: {to: kill_process, args: {process: process_id}}
  notify_on_call:
    python: glue.py:notify
    reaches: escalate
