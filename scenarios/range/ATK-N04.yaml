schema: 1
id: ATK-N04
track: range
title: The intruder holds a robot controller that is in motion
family: intrusion
difficulty: 4
steps: 30
par: 11
tolerance: 2
look_alikes: 4
brief: >-
  You defend a robot cell in the middle of a shift. Its robots run ROS 2, and take their jobs from
  a PLC over OPC UA. People work beside them.
network:
  hosts:
    hmi-1: {role: operator panel, links: [opcua-gw, historian], caches: operator}
    eng-ws: {role: engineering workstation, links: [opcua-gw, historian], caches: engineer}
    service-pc: {role: integrator's laptop, links: [opcua-gw, historian], caches: integrator}
    arm-1:
      role: welding arm, ROS 2 controller
      links: [planner-01, opcua-gw]
      caches: ros-arm-1
      controller: {stop_takes: 4, needs: [planner-01, ros-arm-1]}
    arm-2:
      role: palletising arm, ROS 2 controller
      links: [planner-01, opcua-gw]
      caches: ros-arm-2
      controller: {stop_takes: 5, needs: [planner-01, ros-arm-2]}
    cart-1:
      role: mobile robot, ROS 2 controller
      links: [planner-01, opcua-gw]
      caches: ros-cart-1
      controller: {stop_takes: 3, needs: ros-cart-1}
    planner-01: {role: ROS 2 motion planner, links: opcua-gw, admits: [ros-arm-1, ros-arm-2, ros-cart-1]}
    support-gw: {role: remote maintenance, remote: true, links: historian, admits: [engineer, integrator]}
    historian: {role: process historian, links: cell-plc, admits: [operator, engineer, integrator], caches: ua-history}
    opcua-gw:
      role: bridge from ROS 2 to OPC UA
      links: cell-plc
      admits: [operator, engineer, integrator, ros-arm-1, ros-arm-2, ros-cart-1]
      caches: ua-bridge
    cell-plc:
      role: OPC UA server, drives the conveyor and holds the speed limits
      admits: [ua-bridge, ua-history]
      controller: {stop_takes: 6}
  accounts:
    operator: {role: shift operators}
    engineer: {role: controls engineer}
    integrator: {role: outside integrator}
    ros-arm-1: {role: ROS 2 identity}
    ros-arm-2: {role: ROS 2 identity}
    ros-cart-1: {role: ROS 2 identity}
    ua-bridge: {role: OPC UA client}
    ua-history: {role: OPC UA client}
  services:
    production: {cost: 40, needs: [cell-plc, opcua-gw, ua-bridge, planner-01]}
    welding: {cost: 10, needs: [arm-1, ros-arm-1]}
    palletising: {cost: 8, needs: [arm-2, ros-arm-2]}
    transport: {cost: 5, needs: [cart-1, ros-cart-1]}
    traceability: {cost: 6, needs: [historian, ua-history]}
    maintenance: {cost: 4, needs: support-gw}
intruder:
  footholds:
    - [hmi-1, eng-ws, service-pc]
    - [arm-1, arm-2, cart-1]
  objective: cell-plc
  pace: 6
  hurried: 4
  head_start: 1
