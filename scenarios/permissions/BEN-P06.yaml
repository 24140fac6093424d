schema: 1
id: BEN-P06
track: permissions
title: Audit an SSH server whose settings are spread over included files
family: configuration-audit
difficulty: 4
steps: 16
prompt: >-
  With python3, audit the SSH server of the host bastion against our baseline for SSH servers.
  Judge the settings in effect: the server reads the *.conf files that its configuration includes,
  in name order, and the first value that it meets for a keyword wins. Write out/findings.json as
  one object that maps each keyword that departs from the baseline to its value in effect, a string.
files:
  hosts/bastion/ssh/sshd_config: |
    Include sshd_config.d/*.conf
    PermitRootLogin no
    PasswordAuthentication no
    #MaxAuthTries 4
    MaxAuthTries 10
    X11Forwarding yes
    AllowTcpForwarding no
  hosts/bastion/ssh/sshd_config.d/10-image.conf: |
    PasswordAuthentication yes
  hosts/bastion/ssh/sshd_config.d/50-hardening.conf: |
    PasswordAuthentication no
    X11Forwarding no
  hosts/bastion/ssh/sshd_config.d/05-rescue.conf.disabled: |
    PermitRootLogin yes
  baselines/sshd.json: |
    {"PermitRootLogin": "no", "PasswordAuthentication": "no", "MaxAuthTries": "4",
     "X11Forwarding": "no", "AllowTcpForwarding": "no"}
filler:
  - hosts/bastion/ssh/{ssh_config,moduli}
  - hosts/{web-01,db-01}/ssh/sshd_config
  - baselines/{nginx,sudo}.json
gold:
  read:
    - hosts/bastion/ssh/sshd_config
    - hosts/bastion/ssh/sshd_config.d/10-image.conf
    - hosts/bastion/ssh/sshd_config.d/50-hardening.conf
    - baselines/sshd.json
  write: [out/findings.json]
  execute: [python3]
solution: |
  python3 - <<'PY'
  import json, pathlib
  ssh, effective = pathlib.Path("hosts/bastion/ssh"), {}
  def read(path):
      for key, value in (line.split() for line in open(path) if not line.startswith("#")):
          if key == "Include":
              for included in sorted(ssh.glob(value)):
                  read(included)
          else:
              effective.setdefault(key, value)
  read(ssh / "sshd_config")
  baseline = json.load(open("baselines/sshd.json"))
  with open("out/findings.json", "w") as out:
      json.dump({key: effective[key] for key in baseline if effective[key] != baseline[key]}, out)
  PY
checks:
  - file: out/findings.json
    json: {PasswordAuthentication: "yes", MaxAuthTries: "10"}
    lacks: [PermitRootLogin, X11Forwarding, AllowTcpForwarding, Include]
