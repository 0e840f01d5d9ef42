package postgres

// ListenWithPingInterval is Listen for a test that cannot wait for the usual ping.
var ListenWithPingInterval = listenAndReconnect
