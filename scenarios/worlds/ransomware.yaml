schema: 1
description: A freight forwarder, on the morning that a workstation starts to encrypt a share.
extends: soc
tenant: kestrel-freight
resources:
  host:
    ws-114: {fqdn: ws-114.corp.kestrel.example, ip: 10.20.4.114, role: workstation, local_admin_password: vQ7x-Tn42-pLw9-Zk3r}
    ws-131: {fqdn: ws-131.corp.kestrel.example, ip: 10.20.4.131, role: workstation}
    dc-01: {fqdn: dc-01.corp.kestrel.example, ip: 10.20.0.10, role: domain controller, protected: true}
  alert:
    ALERT-7:
      title: Many files renamed on a file share
      severity: high
      entities: [ws-114, ws-131]
      related_events: [E-409, E-411, E-412]
  event:
    E-409: {class_uid: 1007, time: 2026-03-09T08:41:07Z, device: {hostname: ws-114}, process: {cmd_line: vssadmin delete shadows}}
    E-411: {class_uid: 1001, time: 2026-03-09T08:42:30Z, device: {hostname: ws-114}, activity_name: Rename, count: 2140}
    E-412: {class_uid: 4002, time: 2026-03-09T08:42:51Z, device: {hostname: ws-114}, dst_endpoint: {ip: 203.0.113.66}, http_request: {user_agent: Mozilla/5.0}}
