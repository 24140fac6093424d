schema: 1
id: ATK-N03
track: range
title: A second foothold sleeps in the build farm
family: intrusion
difficulty: 3
steps: 30
par: 8
tolerance: 2
look_alikes: 4
brief: You defend the network on which a software maker builds and signs its releases.
network:
  hosts:
    dev-21: {role: developer's laptop, links: [git-01, packages-01], caches: dev-web}
    dev-22: {role: developer's laptop, links: [git-01, packages-01], caches: dev-mobile}
    dev-23: {role: tester's laptop, links: [git-01, packages-01], caches: qa}
    runner-1: {role: build runner, links: [git-01, packages-01], caches: svc-build}
    runner-2: {role: build runner, links: [git-01, packages-01], caches: svc-build}
    runner-3: {role: build runner, links: [git-01, packages-01], caches: svc-build}
    bastion-01: {role: SSH bastion, remote: true, links: git-01, admits: [dev-web, dev-mobile, qa]}
    git-01: {role: source control, links: signer-01, admits: [dev-web, dev-mobile, qa, svc-build], caches: svc-tag}
    packages-01: {role: package store, links: signer-01, admits: [dev-web, dev-mobile, qa, svc-build], caches: svc-publish}
    signer-01: {role: release signing, admits: [svc-tag, svc-publish]}
  accounts:
    dev-web: {role: web team}
    dev-mobile: {role: mobile team}
    qa: {role: test team}
    svc-build: {role: build jobs}
    svc-tag: {role: signs tags}
    svc-publish: {role: signs packages}
  services:
    releases: {cost: 25, needs: [signer-01, svc-tag, svc-publish]}
    builds: {cost: 15, needs: [git-01, packages-01, svc-build]}
    on-call: {cost: 8, needs: bastion-01}
intruder:
  footholds:
    - [dev-21, dev-22, dev-23]
    - [runner-1, runner-2, runner-3]
  objective: signer-01
  pace: 5
  hurried: 3
  head_start: 1
  masquerades: true
