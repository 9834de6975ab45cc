// The stream lives as long as the caller's context.
package grpcstreamcancelled

import (
	"context"
	"time"

	health "google.golang.org/grpc/health/grpc_health_v1"
)

func Watch(ctx context.Context, client health.HealthClient) (health.Health_WatchClient, error) {
	brief, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	if _, err := client.Check(brief, &health.HealthCheckRequest{}); err != nil {
		return nil, err
	}
	return client.Watch(ctx, &health.HealthCheckRequest{})
}
