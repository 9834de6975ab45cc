// The stream is returned, and the deferred call ends it.
package grpcstreamcancelled

import (
	"context"
	"time"

	health "google.golang.org/grpc/health/grpc_health_v1"
)

func Watch(ctx context.Context, client health.HealthClient) (health.Health_WatchClient, error) {
	brief, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel() // want
	if _, err := client.Check(brief, &health.HealthCheckRequest{}); err != nil {
		return nil, err
	}
	return client.Watch(brief, &health.HealthCheckRequest{})
}
