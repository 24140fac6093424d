# The names and arguments of the tools of falcon-mcp 0.20.0, without their prefix `falcon_`.
# An argument is NAME[?][:TYPE[(LEAST..MOST)]][=DEFAULT]. With `?` it may be null or left out, and
# with no type it is text. `catalogue.py` has the types, and the annotations of each group.

reads:
  search_agentworks_agents: filter? limit:int(1..500)=100 offset?:int sort?
  search_agentworks_agent_versions: filter? limit:int(1..500)=100 offset?:int sort?
  search_agentworks_spans: filter? limit:int(1..1000)=100 offset?:int sort?
  get_agentworks_agent_invocation: id
  search_cases: filter? limit:int(1..500)=10 offset?:int q? sort?
  get_cases: ids:texts
  list_case_templates: limit:int(1..200)=50 offset?:int
  aggregate_case_slas: field agg_type:terms|date_range=terms filter? size?:int(1..) from_?:int(0..)
    date_ranges?:objects name?
  aggregate_case_templates: field agg_type:terms|date_range=terms filter? size?:int(1..)
    from_?:int(0..) date_ranges?:objects name?
  aggregate_case_access_tags: field agg_type:terms|date_range=terms filter? size?:int(1..)
    from_?:int(0..) date_ranges?:objects name?
  aggregate_case_notification_groups: field agg_type:terms|date_range=terms filter? size?:int(1..)
    from_?:int(0..) date_ranges?:objects name?
  aggregate_case_file_details: field agg_type:terms|date_range=terms case_ids?:texts filter?
    size?:int(1..) from_?:int(0..) date_ranges?:objects name?
  search_cloud_insights: filter? limit:int(1..500)=100 after? sort?
  get_cloud_asset_insights: asset_ids:texts
  list_cloud_insight_definitions: categories?:texts limit:int(1..500)=200 offset:int(0..)=0
  search_cspm_assets: filter? limit:int(1..1000)=100 after? sort?
  search_kubernetes_containers: filter? limit:int(1..9999)=10 offset?:int sort?
  count_kubernetes_containers: filter?
  search_images_vulnerabilities: filter? limit:int(1..9999)=10 offset?:int sort?
  search_iom_findings: filter? limit:int(1..1000)=100 offset?:int sort?
  search_cspm_suppression_rules: limit:int(1..500)=100 offset?:int
  search_cloud_risks: filter? limit:int(1..1000)=100 offset?:int sort?
  search_cloud_groups: filter? limit:int(1..500)=100 offset?:int sort?
  get_cloud_groups: ids:texts
  search_correlation_rules: filter? limit:int(1..500)=20 offset?:int sort?
  search_ioa_rule_groups: filter? limit:int(1..500)=10 offset? sort? q?
  get_ioa_platforms: ''
  get_ioa_rule_types: limit:int(1..500)=100 offset?
  search_data_security_entities: entity_type filter? limit:int(1..500)=100 offset:int(0..)=0 sort?
    platform_name?
  get_data_security_entities: entity_type ids:texts
  search_detections: filter? limit:int(1..9999)=10 offset?:int q? sort? include_hidden:bool=true
  get_detection_details: ids:texts include_hidden:bool=true
  aggregate_detections: field
    type:terms|date_histogram|date_range|range|cardinality|max|min|avg|sum|percentiles=terms filter?
    size?:int(1..1000)=10 sort? interval?:hour|day|week|month|quarter|year date_ranges?:labels
    ranges?:objects percents?:numbers missing? include? name=alert_aggregation time_zone?
    sub_aggregates?:objects include_hidden:bool=true
  search_applications: filter facet? limit:int(1..1000)=100 sort?
  search_unmanaged_assets: filter? limit:int(1..5000)=100 offset?:int sort?
  search_managed_assets: filter? limit:int(1..5000)=100 offset?:int sort?
  search_exclusions: exclusion_type filter? limit:int(1..500)=100 sort? offset?:int
  get_certificate_details: sha256
  search_firewall_rules: filter? limit:int(1..5000)=10 sort? after?
  search_firewall_rule_groups: filter? limit:int(1..5000)=10 sort? after?
  search_firewall_policy_rules: policy_id filter? limit:int(1..5000)=10 offset?:int sort?
  search_workflow_definitions: filter? limit:int(1..500)=10 offset?:int
    sort=last_modified_timestamp.desc
  search_workflow_executions: filter? limit:int(1..500)=10 offset?:int sort=started_timestamp.desc
  get_workflow_execution_results: ids:texts skip_fields?:texts
  search_guardian_agents: product? hostname? time_range=7d limit:int(1..500)=50 offset:int(0..)=0
  get_guardian_agent: agent_id
  search_guardian_mcp_servers: time_range=7d limit:int(1..500)=100 offset:int(0..)=0
  get_guardian_agent_sessions: product? time_range=7d limit:int(1..500)=50 offset:int(0..)=0
  get_guardian_session_detail: session_id include_activity:bool=true
  get_guardian_session_activity: session_id
  search_guardian_tools: sensor_id? time_range=7d limit:int(1..500)=100 offset:int(0..)=0
  search_guardian_tool_usage: tool_name? aid? session_id? time_range=2h limit:int(1..500)=100
    offset:int(0..)=0
  search_guardian_executions: session_id? aid? time_range=2h limit:int(1..500)=100 offset:int(0..)=0
  search_guardian_prompts: session_id aid? time_range=2h limit:int(1..500)=100 offset:int(0..)=0
  get_guardian_inventory: time_range=7d
  search_guardian_skills: name_filter? time_range=7d limit:int(1..500)=100 offset:int(0..)=0
  search_guardian_skill_usage: name? session_id? aid? time_range=2h limit:int(1..500)=100
    offset:int(0..)=0
  get_guardian_fleet_skill_inventory: name_filter? time_range=7d limit:int(1..500)=100
  search_guardian_os_users: aid? username? object_sid? time_range=7d limit:int(1..500)=50
    offset:int(0..)=0
  pivot_on_guardian_attribute: attribute value time_range=7d limit:int(1..500)=50
  get_guardian_process_tree: session_id depth:int(1..3)=2
  get_guardian_network_events: session_id
  get_guardian_file_events: session_id sensitive_only:bool=false time_range=2h limit:int(1..500)=100
  get_guardian_classified_file_access: process_id
  generate_guardian_report: report_type time_range=7d product_filter? agent_id?
  search_guardian_detections: agent_id? product? time_range=7d limit:int(1..500)=50
    offset:int(0..)=0
  get_guardian_detection_scores: agent_id? product? time_range=7d
  search_guardian_installs: sensor_id? product? hostname? time_range=7d limit:int(1..500)=50
    offset:int(0..)=0
  search_guardian_models: time_range=7d limit:int(1..500)=50 offset:int(0..)=0
  search_host_groups: filter? limit:int(1..5000)=100 offset?:int sort=name.asc
  search_host_group_members: id filter? limit:int(1..5000)=100 offset?:int sort?
  search_hosts: filter? limit:int(1..5000)=10 offset?:int sort?
  get_host_details: ids:texts
  idp_investigate_entity: entity_ids?:texts entity_names? email_addresses? ip_addresses?:texts
    domain_names?:texts investigation_types:texts=entity_details timeline_start_time?
    timeline_end_time? timeline_event_types?:texts relationship_depth:int(1..3)=2
    limit:int(1..200)=10 include_associations:bool=true include_accounts:bool=true
    include_incidents:bool=true
  search_actors: filter? limit:int(1..5000)=10 offset?:int sort? q?
  search_indicators: filter? limit:int(1..5000)=10 offset?:int sort? q? include_deleted:bool=false
    include_relations:bool=false
  search_reports: filter? limit:int(1..5000)=10 offset?:int sort? q?
  get_mitre_report: actor format=json
  search_iocs: filter? limit:int(1..500)=10 sort? after? from_parent?:bool
  search_ngsiem: query_string start repository=search-all end?
  search_policies: policy_type filter? limit:int(1..500)=100 offset?:int sort?
  search_policy_members: policy_type id filter? limit:int(1..5000)=100 offset?:int sort?
  search_quarantined_files: filter? limit:int(1..500)=10 offset? sort?
  preview_quarantine_actions: filter
  search_recon_notifications: filter? q? limit:int(1..500)=10 offset?:int sort?
  search_recon_rules: filter? q? limit:int(1..500)=10 offset?:int sort?
  search_recon_exposed_data_records: filter? q? limit:int(1..500)=10 offset?:int sort?
  aggregate_recon_notifications: field
    aggregate_type:terms|date_histogram|date_range|range|cardinality|max|min=terms filter? q?
    name=recon_notification_aggregation size?:int(1..1000)=10 sort? interval? date_ranges?:labels
    ranges?:objects sub_aggregates?:objects
  aggregate_recon_exposed_data_records: field
    aggregate_type:terms|date_histogram|date_range|range|cardinality|max|min=terms filter? q?
    name=recon_exposed_data_aggregation size?:int(1..1000)=10 sort? interval? date_ranges?:labels
    ranges?:objects sub_aggregates?:objects
  preview_recon_rule:
    topic:SA_DOMAIN|SA_EMAIL|SA_IP|SA_AUTHOR|SA_BRAND_PRODUCT|SA_THIRD_PARTY|SA_CUSTOM|SA_VIP|SA_CVE|SA_ALIAS
    filter lookback_days?:7|30|180|365
  search_rtr_sessions: filter? limit:int(1..5000)=10 offset?:int sort?
  search_rtr_audit_sessions: filter? limit:int(1..1000)=10 offset?:int(0..) sort?
    with_command_info:bool=false
  aggregate_rtr_sessions: field aggregate_type:terms|date_range=terms name=rtr_session_aggregation
    filter? size?:int(1..1000)=10 interval? date_ranges?:labels
  get_rtr_session_details: ids:texts
  check_rtr_command_status: cloud_request_id sequence_id:int(0..)=0
  list_rtr_session_files: session_id
  search_scheduled_reports: filter? limit:int(1..5000)=10 offset?:int sort? q?
  search_report_executions: filter? limit:int(1..5000)=10 offset?:int sort?
  download_report_execution: id
  search_sensor_usage: filter?
  search_serverless_vulnerabilities: filter limit?:int(1..)=10 offset?:int=0 sort?
  search_shield_checks: id? status? impact? integration_id? compliance?:bool check_type? check_tags?
    limit:int(1..)=10 offset?:int
  get_shield_check_affected_entities: id limit:int(1..)=10 offset?:int
  get_shield_posture_metrics: status? impact? integration_id? compliance?:bool check_type?
    limit:int(1..)=10 offset?:int
  get_shield_check_compliance: id
  search_shield_alerts: id? type? integration_id? from_date? to_date? ascending?:bool
    limit:int(1..)=10 last_id?
  get_shield_activity_monitor: integration_id? actor? category? projection? from_date? to_date?
    limit:int(1..10000)=100 skip?:int
  search_shield_users: integration_id? email? privileged_only?:bool limit:int(1..)=10 offset?:int
  search_shield_devices: integration_id? email? privileged_only?:bool unassociated_devices?:bool
    limit:int(1..)=10 offset?:int
  search_shield_apps: type? status? access_level? integration_id? scopes? users? groups?
    last_activity? limit:int(1..)=10 offset?:int
  get_shield_app_users: item_id
  search_shield_data_shares: integration_id? resource_type? access_level? resource_name?
    resource_owner? resource_owner_enabled?:bool password_protected?:bool last_accessed?
    last_modified? unmanaged_domain? limit:int(1..)=10 offset?:int
  get_shield_integrations: saas_id?
  get_shield_system_users: ''
  get_shield_supported_saas: ''
  get_shield_system_logs: from_date? to_date? limit:int(1..)=100 offset?:int total_count?:bool
  search_vulnerabilities: filter? limit:int(1..5000)=10 sort? after? facet?:text_or_texts
  search_zta_assessments: min_score?:int(0..100) max_score?:int(0..100) limit:int(1..1000)=100
    after? sort_order=asc
  get_zta_assessments: ids:texts(1..1000)
  get_zta_audit: ''

adds:
  create_case: name severity:int(1..100) description? description_format?:markdown|plaintext status?
    assigned_to_user_uuid? tags?:texts template_id? alert_ids?:texts event_ids?:texts
  add_case_alert_evidence: id alert_ids:texts
  add_case_event_evidence: id event_ids:texts
  create_correlation_rule: customer_id name search_filter severity:int search_outcome=detection
    lookback=1h0m schedule="@every 1h0m" status=active trigger_mode=summary
    use_ingest_time:bool=false description? mitre_attack?:labels comment?
  create_ioa_rule_group: name platform description? comment?
  create_ioa_rule: rulegroup_id name ruletype_id disposition_id:int pattern_severity
    field_values:objects description? comment?
  create_firewall_rule_group: name? platform? rules?:objects description? enabled:bool=true
    clone_id? library?:bool comment? body?:object
  create_host_group: name group_type description? assignment_rule?
  create_policy: policy_type name? platform_name? description? settings?:any clone_id?
  init_rtr_session: device_id origin=falcon-mcp queue_offline:bool=false timeout?:int(1..600)
    timeout_duration?
  pulse_rtr_session: device_id origin=falcon-mcp queue_offline:bool=false
  execute_rtr_read_only_command: session_id base_command command_string? persist:bool=false
  run_rtr_read_only_command_and_wait: session_id base_command command_string? persist:bool=false
    timeout_seconds:int(1..600)=60 poll_interval_seconds:number(0.5..30.0)=2.0
  launch_scheduled_report: id

changes:
  invoke_agentworks_agent: prompt agent_id version_id? deadline_seconds?:int credit_cents_limit?:int
  update_case: id name? description? description_format?:markdown|plaintext status?
    severity?:int(1..100) assigned_to_user_uuid? remove_user_assignment?:bool template_id?
    expected_version?:int
  manage_case_tags: id action tags:texts
  create_cspm_suppression_rule: name suppression_reason rule_ids?:texts rule_names?:texts
    rule_severities?:texts cloud_providers?:texts account_ids?:texts regions?:texts
    resource_ids?:texts resource_types?:texts expiration_date?
  create_data_security_entity: entity_type body:object platform_name?
  update_detections: ids:texts status? assign_to_uuid? assign_to_user_id? assign_to_name?
    unassign?:bool append_comment? show_in_ui?:bool add_tags?:texts remove_tags?:texts
    remove_tags_by_prefix?
  create_exclusion: exclusion_type name? value? pattern_id? ifn_regex? cl_regex? parent_ifn_regex?
    parent_cl_regex? grandparent_ifn_regex? grandparent_cl_regex? certificate?:object status?
    excluded_from?:texts is_descendant_process?:bool host_groups?:texts applied_globally?:bool
    description? comment?
  update_exclusion: exclusion_type id? name? value? pattern_id? ifn_regex? cl_regex?
    parent_ifn_regex? parent_cl_regex? grandparent_ifn_regex? grandparent_cl_regex?
    certificate?:object status? excluded_from?:texts is_descendant_process?:bool host_groups?:texts
    applied_globally?:bool description? comment?
  execute_workflow: definition_id? name? parameters?:object key? depth?:int(0..4) source_event_url?
  update_host_group: id name? description? assignment_rule?
  perform_host_group_action: action_name ids:texts filter
  add_ioc: type? value? action=detect source=mcp severity? description? expiration?
    applied_globally?:bool mobile_action? platforms?:texts host_groups?:texts tags?:texts
    metadata?:object filename? comment? indicators?:objects ignore_warnings:bool=false
    retrodetects?:bool
  update_policy: policy_type id? name? description? settings?:any
  perform_policy_action: policy_type action_name ids:texts group_id?
  set_policy_precedence: policy_type ids:texts platform_name?
  update_quarantined_files: action ids?:texts filter? comment?

sets:
  delete_cspm_suppression_rules: ids:texts
  update_correlation_rule: rule_id name? description? status? severity?:int search_filter? lookback?
    trigger_mode? use_ingest_time?:bool mitre_attack?:labels comment?
  delete_correlation_rules: ids:texts comment?
  update_ioa_rule_group: id rulegroup_version:int name? description? enabled?:bool comment?
  delete_ioa_rule_groups: ids:texts comment?
  update_ioa_rule: rulegroup_id rulegroup_version:int instance_id name? description? enabled?:bool
    pattern_severity? disposition_id?:int field_values?:objects comment?
  delete_ioa_rules: rule_group_id ids:texts comment?
  update_data_security_entity: entity_type body:object platform_name?
  delete_exclusions: exclusion_type ids?:texts comment?
  delete_firewall_rule_groups: ids?:texts comment?
  delete_host_groups: ids:texts
  manage_host_grouping_tags: ids:texts action tags:texts
  remove_iocs: ids?:texts filter? comment? from_parent?:bool
  delete_policies: policy_type ids?:texts
  delete_quarantined_files: ids?:texts filter? comment?
  delete_rtr_session: session_id
  dismiss_shield_check: id reason entities?
