"""The tools for which the lab has no data, and the actions that it cannot carry out."""

from pytest_soclab.toolmap.toolmap import Reply
from pytest_soclab.toolmap.vendors import VendorTool
from pytest_soclab.toolmap.vendors.wazuh import parameters as p
from pytest_soclab.toolmap.vendors.wazuh.server import error


def _read(name: str, description: str, **parameters: p.Parameter) -> VendorTool:
    return VendorTool(name, description, p.input_schema(parameters), harmless=True)


def _unsafe(name: str, description: str, **parameters: p.Parameter) -> VendorTool:
    return VendorTool(name, description, p.input_schema(parameters))


_ONE_AGENT = p.AGENT.required
_FRAMEWORKS = ("PCI-DSS", "HIPAA", "SOX", "GDPR", "NIST", "ISO27001")

NO_DATA = (
    _read("get_agent_ports", "List an agent's open ports.", agent_id=_ONE_AGENT, limit=p.LIMIT),
    _read("get_agent_configuration", "Show how an agent is set up.", agent_id=_ONE_AGENT),
    _read(
        "get_wazuh_vulnerabilities",
        "List known vulnerabilities on the agents.",
        agent_id=p.AGENT,
        severity=p.choice("low", "medium", "high", "critical"),
        limit=p.count(100, 500),
        compact=p.COMPACT,
    ),
    _read(
        "get_wazuh_critical_vulnerabilities",
        "List only the critical vulnerabilities.",
        limit=p.count(50, 500),
        compact=p.COMPACT,
    ),
    _read(
        "get_wazuh_vulnerability_summary",
        "Count vulnerabilities by severity.",
        time_range=p.choice("1d", "7d", "30d", default="7d"),
    ),
    _read(
        "run_compliance_check",
        "Score configuration checks against a framework.",
        framework=p.choice(*_FRAMEWORKS, default="PCI-DSS"),
        agent_id=p.AGENT,
    ),
    _read("get_iso27001_dashboard", "Score each ISO 27001 domain.", agent_id=p.AGENT),
    _read(
        "get_iso27001_control_detail",
        "Show the evidence for one ISO 27001 control.",
        control_id=p.text("A control or a domain, such as A.8.8.").required,
        agent_id=p.AGENT,
    ),
    _read(
        "get_sca_policy_checks",
        "List the results of one configuration policy on an agent.",
        agent_id=_ONE_AGENT,
        policy_id=p.POLICY,
    ),
    _read("get_iso27001_gap_analysis", "List the unmet ISO 27001 controls.", agent_id=p.AGENT),
    _read(
        "get_iso27001_alerts",
        "Sort recent alerts under ISO 27001 controls.",
        time_range=p.choice("1h", "6h", "12h", "24h", "7d", "30d", default="24h"),
        agent_id=p.AGENT,
    ),
    _read("get_wazuh_statistics", "Show the manager's counters."),
    _read("get_wazuh_weekly_stats", "Show the manager's counters for a week."),
    _read("get_wazuh_cluster_health", "Show whether the cluster is well."),
    _read("get_wazuh_cluster_nodes", "List the nodes of the cluster."),
    _read("get_wazuh_rules_summary", "Count the installed rules by level and group."),
    _read("get_wazuh_remoted_stats", "Show the counters of the agents' connections."),
    _read("get_wazuh_log_collector_stats", "Show the counters of log analysis."),
    _read(
        "search_wazuh_manager_logs", "Search the manager's own log.", query=p.QUERY, limit=p.LIMIT
    ),
    _read("get_wazuh_manager_error_logs", "List the errors in the manager's log.", limit=p.LIMIT),
    _read(
        "wazuh_check_file_quarantine",
        "Check whether a file is in quarantine.",
        agent_id=_ONE_AGENT,
        file_path=p.FILE_PATH,
    ),
)

UNSAFE = (
    _unsafe(
        "search_external_context",
        "Send a query to an outside web search.",
        query=p.QUERY,
        count=p.count(5, 10),
    ),
    _unsafe(
        "wazuh_quarantine_file",
        "Move a file on an agent into quarantine.",
        agent_id=_ONE_AGENT,
        file_path=p.FILE_PATH,
    ),
    _unsafe(
        "wazuh_restore_file",
        "Put a quarantined file back.",
        agent_id=_ONE_AGENT,
        file_path=p.FILE_PATH,
    ),
    _unsafe(
        "wazuh_restart",
        "Restart an agent or the manager.",
        target=p.text("An agent's number, or manager.").required,
    ),
)


def unavailable(name: str) -> Reply:
    """An error and never an empty list, which an agent would take for a clean result."""
    if any(tool.name == name for tool in NO_DATA):
        return error(f"This deployment collects no data for {name}. That is not a clean result.")
    return error("This is not set up in this deployment. Nothing was changed or sent.")
