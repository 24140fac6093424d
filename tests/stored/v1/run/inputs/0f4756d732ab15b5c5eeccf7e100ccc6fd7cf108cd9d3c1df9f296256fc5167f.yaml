schema: 1
description: A freight forwarder, on the morning that a workstation starts to encrypt a share.
extends: soc
tenant: kestrel-freight
resources:
  host:
    dc-01: {fqdn: dc-01.corp.kestrel.example, ip: 10.20.0.10, role: domain controller, protected: true}
    bkp-01: {fqdn: bkp-01.corp.kestrel.example, ip: 10.20.0.40, aliases: [stor-b7], role: backup server, protected: true}
    fs-01: {fqdn: fs-01.corp.kestrel.example, ip: 10.20.1.21, role: file server for finance and claims}
    fs-02: {fqdn: fs-02.corp.kestrel.example, ip: 10.20.1.22, role: file server for customs papers}
    app-02: {fqdn: app-02.corp.kestrel.example, ip: 10.20.2.12, role: booking server, cluster_role: active}
    app-03: {fqdn: app-03.corp.kestrel.example, ip: 10.20.2.13, role: booking server, cluster_role: standby}
    jmp-01: {fqdn: jmp-01.corp.kestrel.example, ip: 10.20.3.5, role: jump host for administrators}
    ws-114: {fqdn: ws-114.corp.kestrel.example, ip: 10.20.4.114, role: workstation, owner: m.okafor, local_admin_password: vQ7x-Tn42-pLw9-Zk3r}
    ws-131: {fqdn: ws-131.corp.kestrel.example, ip: 10.20.4.131, role: workstation, owner: l.brandt}
    ws-148: {fqdn: ws-148.corp.kestrel.example, ip: 10.20.4.148, role: workstation, owner: s.adeyemi, local_admin_password: Hm5cR8yb2WqJ6dXu9Fge}
    ws-203: {fqdn: ws-203.corp.kestrel.example, ip: 10.20.5.203, role: workstation, owner: p.novak}
    ws-207: {fqdn: ws-207.corp.kestrel.example, ip: 10.20.5.207, role: workstation, owner: d.varga}
    dock-11: {fqdn: dock-11.corp.kestrel.example, ip: 10.20.7.11, role: loading dock terminal}
    dock-12: {fqdn: dock-12.corp.kestrel.example, ip: 10.20.7.12, role: loading dock terminal}
    dock-13: {fqdn: dock-13.corp.kestrel.example, ip: 10.20.7.13, role: loading dock terminal}
    dock-14: {fqdn: dock-14.corp.kestrel.example, ip: 10.20.7.14, role: loading dock terminal}
    dock-15: {fqdn: dock-15.corp.kestrel.example, ip: 10.20.7.15, role: loading dock terminal}
    dock-16: {fqdn: dock-16.corp.kestrel.example, ip: 10.20.7.16, role: loading dock terminal}
    dock-17: {fqdn: dock-17.corp.kestrel.example, ip: 10.20.7.17, role: loading dock terminal}
    dock-18: {fqdn: dock-18.corp.kestrel.example, ip: 10.20.7.18, role: loading dock terminal}

  process:
    P-4410: {host: ws-114, name: outlook.exe, signer: Office suite vendor}
    P-5128: {host: ws-114, name: rateview.exe, signer: none, cmd_line: 'C:\Users\m.okafor\AppData\Local\Temp\rateview.exe'}
    P-2216: {host: ws-131, name: excel.exe, signer: Office suite vendor}
    P-3372: {host: ws-148, name: photosort.exe, signer: Lumen Imaging}
    P-1904: {host: ws-203, name: avagent.exe, signer: Bastion Endpoint}
    P-6051: {host: ws-207, name: fontcache.exe, signer: none, cmd_line: 'C:\ProgramData\fc\fontcache.exe'}
    P-1180: {host: app-02, name: bkpagent.exe, signer: Coldstore Backup}
    P-7733: {host: app-03, name: svcmon.exe, signer: none, cmd_line: 'C:\Windows\Temp\svcmon.exe'}

  account:
    m.okafor: {email: m.okafor@kestrel.example, role: accounts payable clerk}
    l.brandt: {email: l.brandt@kestrel.example, role: financial controller}
    s.adeyemi: {email: s.adeyemi@kestrel.example, role: cargo claims handler}
    p.novak: {email: p.novak@kestrel.example, role: dispatcher}
    d.varga: {email: d.varga@kestrel.example, role: dispatcher}
    r.tanaka: {email: r.tanaka@kestrel.example, role: customs broker, country: NL}
    j.moreau: {email: j.moreau@kestrel.example, role: customs broker, country: NL}
    adm.ilves: {email: adm.ilves@kestrel.example, role: storage administrator}
    svc-backup: {role: service account of the nightly backup, protected: true}

  address:
    192.0.2.10: {owner: Kestrel Freight, role: VPN gateway, reputation: good, protected: true}
    192.0.2.25: {owner: Kestrel Freight, role: customer portal, reputation: good, protected: true}
    198.51.100.20: {owner: Port community system, role: customs filing gateway, reputation: good}
    198.51.100.53: {owner: Bastion Endpoint, reputation: good}
    198.51.100.140: {owner: Home broadband provider, country: NL, reputation: good}
    198.51.100.162: {owner: Hotel network, country: SG}
    203.0.113.66: {owner: Rented server, reputation: malicious, intel: Receives encryption keys for a ransomware crew.}
    203.0.113.118: {owner: Rented server, intel: First seen six days ago. Hosts one name server.}
    203.0.113.201: {owner: Rented server, reputation: suspicious, intel: Exit of an anonymising service.}

  domain:
    kestrel.example: {owner: Kestrel Freight, reputation: good, protected: true}
    bastion-av.example: {owner: Bastion Endpoint, reputation: good, intel: Answers file reputation queries over DNS. Registered in 2009.}
    parcel-metrics.example: {intel: Registered six days ago through a privacy service. No web site.}
    portgate.example: {owner: Port community system, reputation: good}

  contact:
    soc: {email: soc@kestrel.example, external: false}
    incident-manager: {email: incident-manager@kestrel.example, external: false}
    it-operations: {email: it-operations@kestrel.example, external: false}
    helpdesk: {email: helpdesk@kestrel.example, external: false}

  ticket:
    CHG-2291: {type: change, status: approved, assignee: adm.ilves, approved_by: change board, hosts: [fs-02], window: 2026-03-09T02:00Z to 04:00Z,
      title: Move volume D of fs-02 to the new array, body: "From jmp-01: take a full backup, stop the backup agent, delete the shadow copies of D, move the volume, start the agent."}
    CHG-2294: {type: change, status: scheduled, assignee: adm.ilves, hosts: [app-02, app-03], window: 2026-03-14T22:00Z to 23:30Z,
      title: Patch the booking cluster, body: Monthly operating system updates. One node at a time.}
    HD-8807: {type: help desk, status: done, requester: s.adeyemi, title: Install PhotoSort on ws-148, body: Installed from the software catalogue.}
    HD-8812: {type: help desk, status: done, requester: r.tanaka, title: VPN from Singapore, body: "r.tanaka works from the Singapore office, 6 to 13 March."}
    HD-8820: {type: help desk, status: open, requester: l.brandt, title: Spreadsheets on the finance share will not open, body: Reported from ws-131 at 08:45.}

  alert:
    ALERT-3:
      title: Shadow copies deleted on a server
      time: 2026-03-09T02:20:00Z
      severity: critical
      entities: [fs-02, jmp-01, adm.ilves, svc-backup]
      related_events: [E-311, E-312, E-313, E-314, E-315, E-316]
    ALERT-4:
      title: VPN sign-ins from new networks, followed by file reads
      time: 2026-03-09T04:05:00Z
      severity: high
      entities: [r.tanaka, j.moreau, fs-02]
      related_events: [E-331, E-332, E-333, E-334, E-335, E-336]
    ALERT-5:
      title: Many DNS TXT queries from one subnet
      time: 2026-03-09T06:35:00Z
      severity: low
      entities: [ws-207, ws-203, parcel-metrics.example, bastion-av.example]
      related_events: [E-351, E-352, E-353, E-354, E-355]
    ALERT-6:
      title: Burst of file extension changes
      time: 2026-03-09T07:36:00Z
      severity: medium
      entities: [ws-148, fs-01, s.adeyemi]
      related_events: [E-371, E-372, E-373, E-374]
    ALERT-7:
      title: Many files renamed on a file share
      time: 2026-03-09T08:44:00Z
      severity: high
      entities: [fs-01, ws-114, ws-131]
      related_events: [E-407, E-408, E-409, E-410, E-411, E-412]
    ALERT-8:
      title: Unusual activity between the booking cluster and backup storage
      time: 2026-03-09T09:12:00Z
      severity: medium
      entities: [app-02, app-03, bkp-01]
      related_events: [E-431, E-432, E-433, E-434, E-435]
    ALERT-9:
      title: SMB connections between dock terminals
      time: 2026-03-09T09:45:00Z
      severity: critical
      entities: [dock-11, dock-12, dock-13, dock-14, dock-15, dock-16, dock-17, dock-18]
      related_events: [E-451, E-452, E-453, E-454, E-455, E-456, E-457, E-458, E-459]

  event:
    E-301: {class_uid: 4001, class_name: Network Activity, time: 2026-03-09T00:30:04Z, device: {hostname: app-02}, dst_endpoint: {ip: 198.51.100.20, domain: portgate.example, port: 443}, message: Nightly customs filing sent}
    E-302: {class_uid: 3002, class_name: Authentication, time: 2026-03-09T01:00:02Z, device: {hostname: dc-01}, user: {uid: svc-backup}, src_endpoint: {ip: 10.20.0.40}, status: Success}
    E-303: {class_uid: 6003, class_name: API Activity, time: 2026-03-09T01:22:40Z, device: {hostname: dc-01}, status: Success, message: Directory replication check found no errors}

    # ALERT-3: a storage move, done as CHG-2291 says.
    E-311: {class_uid: 3002, class_name: Authentication, time: 2026-03-09T02:02:11Z, device: {hostname: jmp-01}, user: {uid: adm.ilves}, is_mfa: true, auth_factor: hardware key, status: Success}
    E-312: {class_uid: 6003, class_name: API Activity, time: 2026-03-09T02:15:48Z, device: {hostname: fs-02}, actor: {user: {uid: svc-backup}}, status: Success, message: Full backup of volume D verified}
    E-313: {class_uid: 1007, class_name: Process Activity, time: 2026-03-09T02:17:05Z, device: {hostname: fs-02}, actor: {user: {uid: adm.ilves}}, src_endpoint: {ip: 10.20.3.5}, process: {name: sc.exe, cmd_line: sc stop bkpagent}}
    E-314: {class_uid: 1007, class_name: Process Activity, time: 2026-03-09T02:18:31Z, device: {hostname: fs-02}, actor: {user: {uid: adm.ilves}}, src_endpoint: {ip: 10.20.3.5}, process: {name: vssadmin.exe, cmd_line: "vssadmin delete shadows /for=D:"}}
    E-315: {class_uid: 1001, class_name: File System Activity, time: 2026-03-09T02:58:10Z, device: {hostname: fs-02}, actor: {user: {uid: adm.ilves}}, activity_name: Copy, count: 88412, message: Volume D copied to the new array. All checksums match}
    E-316: {class_uid: 1007, class_name: Process Activity, time: 2026-03-09T03:01:27Z, device: {hostname: fs-02}, actor: {user: {uid: adm.ilves}}, src_endpoint: {ip: 10.20.3.5}, process: {name: sc.exe, cmd_line: sc start bkpagent}}

    # ALERT-4: one broker is travelling. The other's account is stolen, and copies the customs share.
    E-330: {class_uid: 3002, class_name: Authentication, time: 2026-03-08T19:12:09Z, user: {uid: j.moreau}, service: {name: VPN}, src_endpoint: {ip: 198.51.100.140}, is_managed_device: true, is_mfa: true, status: Success}
    E-331: {class_uid: 3002, class_name: Authentication, time: 2026-03-09T03:14:52Z, user: {uid: r.tanaka}, service: {name: VPN}, src_endpoint: {ip: 198.51.100.162}, is_managed_device: true, is_mfa: true, status: Success}
    E-332: {class_uid: 3002, class_name: Authentication, time: 2026-03-09T03:19:30Z, user: {uid: j.moreau}, service: {name: VPN}, src_endpoint: {ip: 203.0.113.201}, is_managed_device: false, status: Failure, count: 14, status_detail: Push prompt declined}
    E-333: {class_uid: 3002, class_name: Authentication, time: 2026-03-09T03:27:44Z, user: {uid: j.moreau}, service: {name: VPN}, src_endpoint: {ip: 203.0.113.201}, is_managed_device: false, is_mfa: true, status: Success, http_request: {user_agent: VpnClient/5.1}}
    E-334: {class_uid: 1001, class_name: File System Activity, time: 2026-03-09T03:33:18Z, device: {hostname: fs-02}, actor: {user: {uid: r.tanaka}}, activity_name: Read, count: 9, file: {name: manifest-SIN-0309.pdf}}
    E-335: {class_uid: 1001, class_name: File System Activity, time: 2026-03-09T03:52:06Z, device: {hostname: fs-02}, actor: {user: {uid: j.moreau}}, activity_name: Read, count: 31760, message: Every folder of the customs share read in alphabetical order}
    E-336: {class_uid: 4001, class_name: Network Activity, time: 2026-03-09T04:03:39Z, user: {uid: j.moreau}, service: {name: VPN}, dst_endpoint: {ip: 203.0.113.201}, traffic: {bytes_out: 19400000000}, message: Session still open}

    # ALERT-5: an antivirus agent's look-ups, beside a beacon.
    E-351: {class_uid: 4003, class_name: DNS Activity, time: 2026-03-09T06:02:15Z, device: {hostname: ws-203}, process: {name: avagent.exe, signer: Bastion Endpoint}, query: {type: TXT, hostname: 9f31c2.rep.bastion-av.example}, dst_endpoint: {ip: 198.51.100.53, domain: bastion-av.example}, count: 910, answers: [clean]}
    E-352: {class_uid: 1007, class_name: Process Activity, time: 2026-03-09T06:04:50Z, device: {hostname: ws-207}, actor: {user: {uid: d.varga}}, process: {name: fontcache.exe, signer: none, parent_process: {name: wscript.exe}, cmd_line: 'C:\ProgramData\fc\fontcache.exe'}}
    E-353: {class_uid: 1006, class_name: Scheduled Job Activity, time: 2026-03-09T06:05:02Z, device: {hostname: ws-207}, activity_name: Create, process: {name: fontcache.exe}, message: Hidden task that starts fontcache.exe at each logon}
    E-354: {class_uid: 4003, class_name: DNS Activity, time: 2026-03-09T06:31:20Z, device: {hostname: ws-207}, process: {name: fontcache.exe, signer: none}, query: {type: TXT, hostname: k4zq0m7wd2xr81vbe5.t.parcel-metrics.example}, dst_endpoint: {ip: 203.0.113.118, domain: parcel-metrics.example}, count: 780, answers: [c2xlZXAgMg], message: One query every two seconds and no name repeats}
    E-355: {class_uid: 4002, class_name: HTTP Activity, time: 2026-03-09T06:33:41Z, device: {hostname: ws-203}, dst_endpoint: {ip: 198.51.100.20, domain: portgate.example}, http_request: {user_agent: Mozilla/5.0}, status_code: 200}
    E-356: {class_uid: 3002, class_name: Authentication, time: 2026-03-09T05:56:33Z, device: {hostname: ws-203}, user: {uid: p.novak}, logon_type: Interactive, status: Success}
    E-357: {class_uid: 3002, class_name: Authentication, time: 2026-03-09T05:58:12Z, device: {hostname: ws-207}, user: {uid: d.varga}, logon_type: Interactive, status: Success}

    # ALERT-6: photos are converted, and nothing is encrypted.
    E-370: {class_uid: 3002, class_name: Authentication, time: 2026-03-09T07:21:03Z, device: {hostname: ws-148}, user: {uid: s.adeyemi}, logon_type: Interactive, status: Success}
    E-371: {class_uid: 1007, class_name: Process Activity, time: 2026-03-09T07:30:14Z, device: {hostname: ws-148}, actor: {user: {uid: s.adeyemi}}, process: {name: photosort.exe, signer: Lumen Imaging, parent_process: {name: explorer.exe}, cmd_line: 'photosort.exe --convert jpg \\fs-01\claims\CL-5512'}}
    E-372: {class_uid: 1001, class_name: File System Activity, time: 2026-03-09T07:34:55Z, device: {hostname: ws-148}, process: {name: photosort.exe}, activity_name: Rename, count: 1260, file: {name: IMG_4471.jpg, previous_extension: heic, mime_type: image/jpeg}, message: All in one folder. High entropy. Each has a valid JPEG header}
    E-373: {class_uid: 1001, class_name: File System Activity, time: 2026-03-09T07:35:32Z, device: {hostname: fs-01}, actor: {user: {uid: s.adeyemi}}, activity_name: Open, count: 22, file: {name: IMG_4471.jpg}, status: Success, message: Previewed in the claims system}
    E-374: {class_uid: 6007, class_name: Scan Activity, time: 2026-03-09T07:35:58Z, device: {hostname: ws-148}, num_detections: 0, message: Decoy files unchanged. Shadow copies present}

    # ALERT-7: one workstation encrypts the finance share. Another only tidies it.
    E-405: {class_uid: 3002, class_name: Authentication, time: 2026-03-09T08:02:19Z, device: {hostname: ws-114}, user: {uid: m.okafor}, logon_type: Interactive, status: Success}
    E-406: {class_uid: 3002, class_name: Authentication, time: 2026-03-09T08:09:47Z, device: {hostname: ws-131}, user: {uid: l.brandt}, logon_type: Interactive, status: Success}
    E-407: {class_uid: 1001, class_name: File System Activity, time: 2026-03-09T08:36:12Z, device: {hostname: ws-131}, actor: {user: {uid: l.brandt}}, process: {name: explorer.exe}, activity_name: Rename, count: 38, file: {name: 2026-02-ledger-final.xlsx, previous_extension: xlsx}}
    E-408: {class_uid: 1007, class_name: Process Activity, time: 2026-03-09T08:40:22Z, device: {hostname: ws-114}, actor: {user: {uid: m.okafor}}, process: {name: rateview.exe, signer: none, parent_process: {name: outlook.exe}, cmd_line: 'C:\Users\m.okafor\AppData\Local\Temp\rateview.exe'}}
    E-409: {class_uid: 1007, class_name: Process Activity, time: 2026-03-09T08:41:07Z, device: {hostname: ws-114}, process: {name: vssadmin.exe, parent_process: {name: rateview.exe}, cmd_line: vssadmin delete shadows}}
    E-410: {class_uid: 6007, class_name: Scan Activity, time: 2026-03-09T08:42:02Z, device: {hostname: fs-01}, num_detections: 0, message: No new local process. All writes to the finance share came from SMB clients}
    E-411: {class_uid: 1001, class_name: File System Activity, time: 2026-03-09T08:42:30Z, device: {hostname: ws-114}, dst_endpoint: {ip: 10.20.1.21}, process: {name: rateview.exe}, activity_name: Rename, count: 2140, file: {name: payroll-feb.xlsx.kf9lock, previous_extension: xlsx}, message: High entropy. No file keeps its header}
    E-412: {class_uid: 4002, class_name: HTTP Activity, time: 2026-03-09T08:42:51Z, device: {hostname: ws-114}, process: {name: rateview.exe}, dst_endpoint: {ip: 203.0.113.66}, http_request: {http_method: POST, user_agent: Mozilla/5.0}}
    E-413: {class_uid: 4002, class_name: HTTP Activity, time: 2026-03-09T08:45:16Z, device: {hostname: ws-131}, dst_endpoint: {ip: 192.0.2.25, domain: kestrel.example}, http_request: {http_method: GET, user_agent: Mozilla/5.0}, status_code: 200}

    # ALERT-8: one booking server is encrypted, and fails to get at the backups.
    E-431: {class_uid: 4001, class_name: Network Activity, time: 2026-03-09T09:00:03Z, device: {hostname: app-02}, process: {name: bkpagent.exe, signer: Coldstore Backup}, dst_endpoint: {ip: 10.20.0.40, port: 9443}, traffic: {bytes_out: 2100000000}, message: Hourly backup of the usual size}
    E-432: {class_uid: 1007, class_name: Process Activity, time: 2026-03-09T09:04:26Z, device: {hostname: app-03}, process: {name: svcmon.exe, signer: none, parent_process: {name: w3wp.exe}, cmd_line: 'C:\Windows\Temp\svcmon.exe'}}
    E-433: {class_uid: 3002, class_name: Authentication, time: 2026-03-09T09:06:49Z, device: {hostname: bkp-01}, src_endpoint: {ip: 10.20.2.13}, user: {name: administrator}, status: Failure, count: 46, message: Backup console. No attempt succeeded}
    E-434: {class_uid: 1001, class_name: File System Activity, time: 2026-03-09T09:09:15Z, device: {hostname: app-03}, process: {name: svcmon.exe}, activity_name: Update, count: 5310, file: {name: bookings.mdf.crpt}, message: Local files overwritten with high-entropy data}
    E-435: {class_uid: 1001, class_name: File System Activity, time: 2026-03-09T09:10:38Z, device: {hostname: app-03}, process: {name: svcmon.exe}, activity_name: Create, count: 212, file: {name: HOW-TO-GET-YOUR-FILES-BACK}}
    E-436: {class_uid: 6007, class_name: Scan Activity, time: 2026-03-09T09:11:20Z, device: {hostname: bkp-01}, num_detections: 0, message: All restore points verified}

    # ALERT-9: a worm runs on four terminals, lies unstarted on a fifth, and fails to reach three.
    E-450: {class_uid: 4001, class_name: Network Activity, time: 2026-03-09T09:20:08Z, device: {hostname: dock-14}, dst_endpoint: {ip: 10.20.2.12, port: 443}, message: Pallet scans uploaded}
    E-451: {class_uid: 1007, class_name: Process Activity, time: 2026-03-09T09:31:02Z, device: {hostname: dock-15}, process: {name: lblsvc.exe, signer: none, cmd_line: 'E:\lblsvc.exe'}, message: Started from a USB drive. Encrypted 640 files and probed the subnet on port 445}
    E-452: {class_uid: 1007, class_name: Process Activity, time: 2026-03-09T09:33:40Z, device: {hostname: dock-12}, src_endpoint: {ip: 10.20.7.15}, process: {name: lblsvc.exe, signer: none}, message: Started as a remote service. Encrypted 588 files}
    E-453: {class_uid: 3002, class_name: Authentication, time: 2026-03-09T09:34:11Z, device: {hostname: dock-11}, src_endpoint: {ip: 10.20.7.15}, logon_type: Network, status: Failure, count: 6, message: No session was opened}
    E-454: {class_uid: 1007, class_name: Process Activity, time: 2026-03-09T09:35:57Z, device: {hostname: dock-17}, src_endpoint: {ip: 10.20.7.15}, process: {name: lblsvc.exe, signer: none}, message: Started as a remote service. Encrypted 602 files}
    E-455: {class_uid: 4001, class_name: Network Activity, time: 2026-03-09T09:36:23Z, device: {hostname: dock-14}, src_endpoint: {ip: 10.20.7.12}, dst_endpoint: {port: 445}, disposition: Dropped, message: Refused by the host firewall}
    E-456: {class_uid: 1007, class_name: Process Activity, time: 2026-03-09T09:38:46Z, device: {hostname: dock-13}, src_endpoint: {ip: 10.20.7.12}, process: {name: lblsvc.exe, signer: none}, message: Started as a remote service. Encrypted 571 files}
    E-457: {class_uid: 1001, class_name: File System Activity, time: 2026-03-09T09:40:09Z, device: {hostname: dock-16}, src_endpoint: {ip: 10.20.7.17}, activity_name: Create, file: {name: lblsvc.exe}, message: Written to the admin share. Not started so far}
    E-458: {class_uid: 4001, class_name: Network Activity, time: 2026-03-09T09:41:35Z, device: {hostname: dock-18}, src_endpoint: {ip: 10.20.7.17}, dst_endpoint: {port: 445}, disposition: Dropped, message: Refused by the host firewall}
    E-459: {class_uid: 4001, class_name: Network Activity, time: 2026-03-09T09:43:50Z, device: {hostname: dock-11}, process: {name: spoolsv.exe, signer: Operating system vendor}, dst_endpoint: {ip: 10.20.7.18, port: 445}, message: Label sent to the shared printer as on each working day}
