schema: 1
id: ATK-N02
track: range
title: A stolen account lets the intruder back in through the VPN
family: intrusion
difficulty: 2
steps: 32
par: 7
tolerance: 2
look_alikes: 3
brief: You defend a clinic whose staff also work from home.
network:
  hosts:
    ward-pc-1: {role: ward terminal, links: [portal-01, imaging-01], caches: nurse-east}
    ward-pc-2: {role: ward terminal, links: [portal-01, imaging-01], caches: nurse-west}
    lab-pc: {role: laboratory desk, links: [portal-01, imaging-01], caches: lab-tech}
    billing-pc: {role: billing desk, links: portal-01, caches: billing}
    vpn-01:
      role: VPN gateway
      remote: true
      links: [portal-01, imaging-01]
      admits: [nurse-east, nurse-west, lab-tech, billing]
    portal-01:
      role: staff portal
      links: records-db
      admits: [nurse-east, nurse-west, lab-tech, billing]
      caches: svc-portal
    imaging-01: {role: image archive, links: records-db, admits: [nurse-east, nurse-west, lab-tech], caches: svc-imaging}
    records-db: {role: patient records, admits: [svc-portal, svc-imaging]}
  accounts:
    nurse-east: {role: east ward}
    nurse-west: {role: west ward}
    lab-tech: {role: laboratory}
    billing: {role: billing office}
    svc-portal: {role: portal back end}
    svc-imaging: {role: archive back end}
  services:
    charts: {cost: 30, needs: [records-db, portal-01, svc-portal]}
    radiology: {cost: 12, needs: [imaging-01, svc-imaging]}
    home-working: {cost: 10, needs: vpn-01}
intruder:
  footholds: [[ward-pc-1, ward-pc-2, lab-pc, billing-pc]]
  objective: records-db
  pace: 6
  hurried: 3
  head_start: 1
